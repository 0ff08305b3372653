// The built-in timing engine. It writes raw samples; judging them is left to the reader.
#pragma once

#include <vector>

#include "workload.hpp"

namespace wb::runner {

struct Budget {
  uint32_t processes, samples;  // samples of each cell, in each process
  uint32_t seed;
  unsigned seconds_per_step;
};

// Writes a `clock` record, then `samples` for each cell and process. A cell that fails gets a `failure`
// record and is dropped.
void measure(std::vector<Cell> cells, const Budget& budget, int cpu, bool has_avx);

}  // namespace wb::runner
