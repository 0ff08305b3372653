// Repeats a cell while an outside tool counts, leaving out the set-up and the warm-up.
#pragma once

#include <algorithm>

#include "engine.hpp"
#include "record.hpp"

namespace wb::runner {

// Takes the cell `id` from the settings, and makes as many `calls` between `start` and `stop`. Gives a
// `counted` record, for the tool's engine to complete and print.
Record repeat_counted(const Assignment& assignment, auto start, auto stop) {
  const uint32_t id = assignment.settings.number("id");
  const uint32_t calls = assignment.settings.number("calls");
  const auto cell = std::ranges::find(assignment.cells, id, &Cell::id);
  if (cell == assignment.cells.end()) throw PlanError("there is no such cell");

  Workload workload(*cell);
  workload.run(calls / 8);
  start();
  const bool ok = workload.run(calls);
  stop();
  if (!ok) throw WorkloadError("a counted call failed");
  return Record("counted").number("id", id);
}

}  // namespace wb::runner
