// The core's cycle counter, through perf_event_open. No register is read directly: that traps on stock
// kernels.
#pragma once

#include <cstdint>
#include <optional>

#include "host.hpp"

namespace wb::runner {

// In the kernel's layout.
struct CounterReading {
  uint64_t cycles, time_enabled, time_running;
};

// Nothing if the counter shared its hardware with another event in between.
std::optional<uint64_t> cycles_between(const CounterReading& start, const CounterReading& end);

// The `config` of core cycles. On a hybrid machine it names the PMU that serves this CPU.
uint64_t cycle_event(const SystemFiles& files, int cpu);

// Counts this thread's cycles in user space.
class CycleCounter {
 public:
  explicit CycleCounter(uint64_t event);
  CycleCounter(const CycleCounter&) = delete;
  CycleCounter& operator=(const CycleCounter&) = delete;
  ~CycleCounter();

  [[nodiscard]] int error() const { return error_; }  // errno, or 0 if it opened
  [[nodiscard]] CounterReading read() const;

 private:
  int descriptor_;
  int error_;
};

}  // namespace wb::runner
