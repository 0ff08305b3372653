// What a timing engine is given. An engine is a program whose main hands `run_plan` its way to `measure`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "workload.hpp"

namespace wb::runner {

struct Assignment {
  const PlanLine& settings;        // the `measure` line
  const std::vector<Cell>& cells;  // only those whose implementations have passed a check
  int cpu;                         // to which the process is pinned
  bool has_avx;
  unsigned seconds_per_step;
};

using Engine = std::function<void(const Assignment&)>;

// Reads a plan from the file that argv[1] names, or from standard input, and writes JSON lines. Returns the
// exit status, which is 2 after a bad plan.
int run_plan(int argc, char** argv, const Engine& engine);

// Writes a `failure` record. The cell gets no number.
void report_failure(const Cell& cell, const std::string& reason);

}  // namespace wb::runner
