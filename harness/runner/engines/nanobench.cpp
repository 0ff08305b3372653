// The runner, with nanobench choosing the iterations of each sample and timing them.
#include <nanobench.h>

#include "measure.hpp"

namespace wb::runner {
namespace {

// Only the time is taken: nanobench's cycles are reference cycles on some cores and core cycles on others.
double ns_per_call(Workload& workload) {
  ankerl::nanobench::Bench bench;
  bench.output(nullptr).epochs(1).minEpochTime(kLibrarySample).maxEpochTime(kLibrarySample);
  bool ok = true;
  bench.run([&] { ok &= workload.run(1); });
  if (!ok) throw WorkloadError("a timed call failed");
  return 1e9 * bench.results().at(0).median(ankerl::nanobench::Result::Measure::elapsed);
}

void measure_with_library(const Assignment& assignment) {
  measure_with(assignment, {"nanobench", ns_per_call});
}

}  // namespace
}  // namespace wb::runner

int main(int argc, char** argv) { return wb::runner::run_plan(argc, argv, wb::runner::measure_with_library); }
