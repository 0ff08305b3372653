// The built-in timing engine. It writes raw samples; judging them is left to the reader.
#pragma once

#include <chrono>

#include "engine.hpp"

namespace wb::runner {

// Writes a `clock` record, then `samples` for each cell and process. A cell that fails gets a `failure`
// record and is dropped. The settings are `processes`, `samples` (of each cell in each process) and `seed`.
void measure(const Assignment& assignment);

// Long enough to dwarf a library's own overhead, and short enough that the clock rate seldom changes.
inline constexpr std::chrono::microseconds kLibrarySample{200};

// A library's loop and clock.
struct Timer {
  const char* name;
  double (*ns_per_call)(Workload&);  // throws if a call fails
};

// As `measure`, but the timer takes each sample, between the same yardsticks.
void measure_with(const Assignment& assignment, const Timer& timer);

}  // namespace wb::runner
