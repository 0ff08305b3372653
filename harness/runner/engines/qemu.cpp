// The runner for an emulator, whose log gives the instructions executed.
//
//   runner PLAN            checks implementations, as any runner does; this is too much to log
//   runner --count CELLS   makes one call for each `cell` line, between two marks that the log shows
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <string_view>

#include "engine.hpp"
#include "record.hpp"
#include "registry.hpp"

// They differ, so that the compiler does not merge them.
extern "C" [[gnu::noinline]] void wb_count_begin() { asm volatile("nop" : : : "memory"); }
extern "C" [[gnu::noinline]] void wb_count_end() { asm volatile("" : : : "memory"); }

namespace wb::runner {
namespace {

void count_cell(const PlanLine& line) {
  Cell cell(line, find_entry(line.text("mode"), line.text("impl")).describe());
  // A workload tries each of its tweaks first, and that would be logged too.
  cell.tweaks.resize(cell.tweak_bytes);
  try {
    Workload workload(cell);
    wb_count_begin();
    const bool succeeded = workload.run(1);
    wb_count_end();
    if (!succeeded) throw WorkloadError("a call failed");
    Record("counted").number("id", cell.id).print();
  } catch (const std::exception& error) {
    report_failure(cell, error.what());
  }
}

// In one process, since the logs of two would mingle.
int count_cells(const char* path) {
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::ifstream file(path);
  int64_t line_number = 1;
  try {
    if (!file) throw PlanError(std::string("cannot read ") + path);
    unsigned seconds_per_cell = 0;
    for (std::string text; std::getline(file, text); ++line_number) {
      const PlanLine line(text);
      if (line.verb() == "plan") seconds_per_cell = line.number("patience");
      alarm(seconds_per_cell);
      if (line.verb() == "cell") count_cell(line);
    }
  } catch (const std::exception& error) {
    Record("error").number("line", line_number).text("message", error.what()).print();
    return 2;
  }
  return 0;
}

void refuse_to_time(const Assignment& /*assignment*/) { throw PlanError("an emulator's time means nothing"); }

}  // namespace
}  // namespace wb::runner

int main(int argc, char** argv) {
  using namespace wb::runner;
  if (argc == 3 && std::string_view(argv[1]) == "--count") return count_cells(argv[2]);
  return run_plan(argc, argv, refuse_to_time);
}
