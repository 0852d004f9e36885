#pragma once

#include "core/table.h"
#include "metro/tap_store.h"

namespace tripcast::metro {

// Adds chained trips up by slot. Riders whose destination rests on the stop's habit alone, or on nothing, are shared
// out like the chained ones of their stop and slot, or else of their stop.
class flow_expansion {
 public:
  flow_expansion(tap_store const& store, int slot_seconds, bool joins_legs, run_context& context);

  void add(chained_part const& part);
  // time, origin, destination, trips. Call once, after the last part.
  table_stream rows();

  double lost_riders = 0;  // with no stop, or from a stop where no trip is chained; known once the rows are out

 private:
  struct record {
    std::uint32_t slot;
    id_index origin, destination;  // by canonical rank
    std::uint32_t riders;
  };
  void add_record(record const& one);
  // In a job of parts, each expands the trips of some origins.
  void regroup_by_origin(cluster_part& part);
  void add_origin(std::span<record const> records, table& batch);

  run_context& context_;
  id_pool stops_;
  std::vector<id_index> ranks_;
  std::uint32_t slot_seconds_, first_slot_, slots_;
  bool joins_legs_;
  partitions<record> by_time_;
  std::vector<std::unordered_map<id_index, double>> by_origin_;
};

}  // namespace tripcast::metro
