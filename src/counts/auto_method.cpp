#include <algorithm>

#include "core/parallel.h"
#include "counts/calendar_model.h"
#include "counts/corrections.h"

namespace tripcast::counts {
namespace {

// The calendar's expectation, corrected by what each sensor's latest days say.
class auto_forecaster : public forecaster {
 public:
  // `left_out` is room that only the fit needs.
  auto_forecaster(fit_task const& task, flow_grid&& left_out)
      : periods_(task.past.roots.periods),
        end_day_(task.past.roots.end_day),
        inputs_(day_inputs::learn(task.facts, task.past.roots.first_day, end_day_)),
        calendar_(task.past, task.facts, inputs_, left_out, task.context),
        corrections_(task.past, left_out, task.facts.days, memories_, task.context) {}

  auto_forecaster(model_file const& file, std::size_t sensors, std::size_t periods)
      : periods_(periods),
        end_day_(file.header.at("end_day")),
        inputs_(day_inputs::load(file)),
        memories_(file.get<sensor_memory>("memories", sensors)),
        calendar_(file, sensors, periods),
        corrections_(file) {}

  void save(model_file& file) const override {
    inputs_.save(file);
    file.put("memories", memories_);
    calendar_.save(file);
    corrections_.save(file);
  }

  day_forecasts start(outlook const& known) const override {
    return [this, known, memories = memories_, unseen = end_day_](epoch_day day) mutable {
      auto const end = std::min(
          {day, known.recent != nullptr ? known.recent->end_day : 0, known.as_of ? day_of(*known.as_of) + 1 : day});
      for (; unseen < end; ++unseen) {
        if (known.recent->has(unseen)) observe(unseen, known, memories);
      }
      return forecast(day, known, memories);
    };
  }

 private:
  static constexpr std::size_t block = 16;

  void observe(epoch_day day, outlook const& known, std::vector<sensor_memory>& memories) const {
    auto const described = calendar_.describe(day, known.facts, inputs_);
    auto const kind = day_kind::of(day, known.facts.days);
    parallel_blocks(known.context, memories.size(), block, [&](std::size_t begin, std::size_t end) {
      std::vector<float> expected(periods_);
      for (auto sensor = begin; sensor < end; ++sensor) {
        calendar_.expect_roots(described, sensor, expected);
        memories[sensor].observe(day, kind, known.recent->at(sensor, day), expected);
      }
    });
  }

  std::vector<root_forecast> forecast(epoch_day day, outlook const& known,
                                      std::span<sensor_memory const> memories) const {
    auto const described = calendar_.describe(day, known.facts, inputs_);
    auto const kind = day_kind::of(day, known.facts.days);
    float const network = network_surprise(memories, day);
    bool const is_today = known.as_of && day_of(*known.as_of) == day && known.recent->has(day);
    std::vector<root_forecast> forecasts(memories.size() * periods_);
    parallel_blocks(known.context, memories.size(), block, [&](std::size_t begin, std::size_t end) {
      std::vector<float> expected((end - begin) * periods_);
      for (auto sensor = begin; sensor < end; ++sensor)
        calendar_.expect_roots(described, sensor, {&expected[(sensor - begin) * periods_], periods_});
      corrections_.correct(day, kind, memories.subspan(begin, end - begin), network, expected,
                           {&forecasts[begin * periods_], expected.size()});
      for (auto sensor = begin; is_today && sensor < end; ++sensor) {
        corrections_.update_today(known.recent->at(sensor, day),
                                  second_of_day(*known.as_of) / known.recent->period_seconds(),
                                  {&forecasts[sensor * periods_], periods_});
      }
    });
    return forecasts;
  }

  std::size_t periods_;
  epoch_day end_day_;
  day_inputs inputs_;
  std::vector<sensor_memory> memories_;  // at the end of the history
  calendar_model calendar_;
  corrections corrections_;
};

}  // namespace

std::unique_ptr<forecaster> fit_auto(fit_task const& task) {
  return std::make_unique<auto_forecaster>(task, flow_grid());
}

std::unique_ptr<forecaster> load_auto(model_file const& file, std::size_t sensors, std::size_t periods) {
  return std::make_unique<auto_forecaster>(file, sensors, periods);
}

}  // namespace tripcast::counts
