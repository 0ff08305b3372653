#include "affinity.hpp"

#include <sched.h>

#include <array>

namespace wb::runner {
namespace {

// Linux supports up to 8192 CPUs, and refuses a mask shorter than its own.
using CpuMask = std::array<cpu_set_t, 8192 / CPU_SETSIZE>;

}  // namespace

std::vector<int> allowed_cpus() {
  CpuMask mask{};
  sched_getaffinity(0, sizeof mask, mask.data());
  std::vector<int> cpus;
  for (size_t cpu = 0; cpu < 8 * sizeof mask; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

bool pin_to(int cpu) {
  CpuMask mask{};
  CPU_SET_S(cpu, sizeof mask, mask.data());
  return sched_setaffinity(0, sizeof mask, mask.data()) == 0;
}

}  // namespace wb::runner
