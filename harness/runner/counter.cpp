#include "counter.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace wb::runner {
namespace {

int open_event(uint64_t event) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_HARDWARE;
  attributes.config = event;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  const auto open = [&] { return static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0)); };
  const int descriptor = open();
  if (descriptor >= 0 || errno != EOPNOTSUPP) return descriptor;
  // Some 32-bit Arm PMUs cannot tell privilege levels apart.
  attributes.exclude_kernel = 0;
  attributes.exclude_hv = 0;
  return open();
}

}  // namespace

std::optional<uint64_t> cycles_between(const CounterReading& start, const CounterReading& end) {
  if (end.time_enabled - start.time_enabled != end.time_running - start.time_running) return std::nullopt;
  return end.cycles - start.cycles;
}

uint64_t cycle_event(const SystemFiles& files, int cpu) {
  for (const char* pmu : {"cpu_core", "cpu_atom"}) {
    const std::string folder = std::string("/sys/bus/event_source/devices/") + pmu;
    if (list_holds(files.read(folder + "/cpus"), cpu)) {
      return std::strtoull(files.read(folder + "/type").c_str(), nullptr, 10) << 32 |
             PERF_COUNT_HW_CPU_CYCLES;
    }
  }
  return PERF_COUNT_HW_CPU_CYCLES;
}

CycleCounter::CycleCounter(uint64_t event)
    : descriptor_(open_event(event)), error_(descriptor_ < 0 ? errno : 0) {}

CycleCounter::~CycleCounter() {
  if (descriptor_ >= 0) close(descriptor_);
}

CounterReading CycleCounter::read() const {
  CounterReading reading{};
  return ::read(descriptor_, &reading, sizeof reading) == sizeof reading ? reading : CounterReading{};
}

}  // namespace wb::runner
