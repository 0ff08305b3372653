// The runner, with Google Benchmark choosing the iterations of each sample and timing them.
#include <benchmark/benchmark.h>

#include <chrono>

#include "measure.hpp"

namespace wb::runner {
namespace {

Workload* current = nullptr;
bool succeeded = false;

void repeat_current(benchmark::State& state) {
  Workload& workload = *current;
  bool ok = true;
  for ([[maybe_unused]] auto iteration : state) ok &= workload.run(1);
  succeeded = ok;
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
BENCHMARK(repeat_current)
    ->MinTime(std::chrono::duration<double>(kLibrarySample).count())
    ->Repetitions(1)
    ->UseRealTime();

struct Listener : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) ns = 1e9 * run.real_accumulated_time / static_cast<double>(run.iterations);
  }

  double ns = 0;
};

double ns_per_call(Workload& workload) {
  current = &workload;
  succeeded = false;
  Listener listener;
  benchmark::RunSpecifiedBenchmarks(&listener, "all");
  if (!succeeded) throw WorkloadError("a timed call failed");
  return listener.ns;
}

void measure_with_library(const Assignment& assignment) {
  benchmark::CPUInfo::Get();  // may take a second, so not in every process
  measure_with(assignment, {"Google Benchmark", ns_per_call});
}

}  // namespace
}  // namespace wb::runner

int main(int argc, char** argv) { return wb::runner::run_plan(argc, argv, wb::runner::measure_with_library); }
