// An engine that counts the instructions of one call exactly, with x86's trap flag. It needs no PMU, and
// unlike QEMU 7.2 it runs VPCLMULQDQ.
#include <x86intrin.h>

#include <atomic>
#include <csignal>

#include "engine.hpp"
#include "record.hpp"

using namespace wb::runner;

namespace {

std::atomic<int64_t> steps;

[[gnu::noinline]] void set_trap_flag(bool on) {
  constexpr uint64_t kTrapFlag = 1 << 8;
  __writeeflags(on ? __readeflags() | kTrapFlag : __readeflags() & ~kTrapFlag);
}

void count(const Assignment& assignment) {
  std::signal(SIGTRAP, [](int) { ++steps; });
  for (const Cell& cell : assignment.cells) {
    Workload workload(cell);
    steps = 0;
    set_trap_flag(true);
    workload.run(1);
    set_trap_flag(false);
    Record("steps").number("id", cell.id).number("instructions", steps).print();
  }
}

}  // namespace

int main(int argc, char** argv) { return run_plan(argc, argv, count); }
