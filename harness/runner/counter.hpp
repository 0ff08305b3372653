// The core's cycle counter, through perf_event_open. No register is read directly: that traps on stock
// kernels.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "host.hpp"

namespace wb::runner {

// In the kernel's layout, which widens every hardware counter to 64 bits.
struct CounterReading {
  uint64_t cycles, time_enabled, time_running;
};

// Nothing if the counter shared its hardware with another event in between.
std::optional<uint64_t> cycles_between(const CounterReading& start, const CounterReading& end);

// Core cycles, and never reference cycles, as perf_event_attr names them.
struct CycleEvent {
  uint32_t type;
  uint64_t config;
  std::string pmu;  // empty if one PMU serves every CPU
};

// Where core types have a PMU each, the generic event binds to the first and counts nothing on the others.
CycleEvent cycle_event(const SystemFiles& files, int cpu);

// Counts this thread's cycles in user space.
class CycleCounter {
 public:
  explicit CycleCounter(const CycleEvent& event);
  CycleCounter(const CycleCounter&) = delete;
  CycleCounter& operator=(const CycleCounter&) = delete;
  ~CycleCounter();

  [[nodiscard]] int error() const { return error_; }  // errno, or 0 if it opened
  [[nodiscard]] std::optional<CounterReading> read() const;

 private:
  int descriptor_;
  int error_;
};

}  // namespace wb::runner
