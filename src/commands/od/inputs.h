#pragma once

// The inputs that fit, predict and evaluate share.

#include "commands/command.h"
#include "od/sensors.h"
#include "od/sources.h"
#include "od/totals.h"

namespace tripcast::commands {

option zones_option();
option centre_option();
// Null without --zones.
std::shared_ptr<geo::zones const> read_zones(call const& job);

// A matrix in any format, on these zones.
trip_matrix read_matrix_on(geo::zones const& city, std::string const& path, call const& job);

// --zones, --probe, --sensors and how to take them.
std::vector<option> source_options();
// Those, with the survey and what to model.
std::vector<option> survey_options();

// How the sources are taken. A model keeps these, so that `predict` takes them as `fit` did.
struct source_settings {
  int hours;
  std::string within;
  std::vector<std::string> attributes;
  od::sensor_rules sensors;
  std::vector<od::absent_rows> absent;  // by sensor source
};
void save(source_settings const& settings, model_file& file);
source_settings load_source_settings(model_file const& file);

// Reads the probes and sensors, with any option of this call in place of its setting, and notes what was taken.
od::city_data read_sources(std::shared_ptr<geo::zones const> zones, source_settings& settings, call const& job);

struct surveyed_city {
  source_settings settings;
  od::city_data city;
  od::survey truth;
};
surveyed_city read_surveyed_city(call const& job);

// Takes the cells that a table lists out of the survey.
void hide_unknown(std::string const& path, surveyed_city& data, call const& job);

od::zone_totals read_totals(geo::zones const& city, call const& job);

// Counts, with the sensors' positions from the same table or from --sensor-positions.
std::pair<od::sensor_counts, input_log> read_sensor_counts(std::string const& path, call const& job);

}  // namespace tripcast::commands
