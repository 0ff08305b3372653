#include "measure.hpp"

#include <alloca.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <memory>
#include <numeric>

#include "counter.hpp"
#include "isolate.hpp"
#include "record.hpp"
#include "yardstick.hpp"

namespace wb::runner {
namespace {

// Short enough that most samples miss every interrupt and clock change; long enough to dwarf the timer.
constexpr int64_t kSampleNs = 16'000;
// Wide vector units take about 10 microseconds to wake.
constexpr int64_t kWarmUpNs = 40'000;
// A sample this long may have passed more data than the L2 cache holds.
constexpr int64_t kEvictingNs = 2 * kSampleNs;
constexpr int64_t kNotCounted = -1;

int64_t now_ns() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

int64_t time_ns(auto work) {
  const int64_t start = now_ns();
  work();
  return now_ns() - start;
}

// The same sequence from every standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  size_t below(size_t bound) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return (state_ >> 33) % bound;
  }

 private:
  uint64_t state_;
};

int64_t median_of(auto observe) {
  std::array<int64_t, 101> values{};
  std::ranges::generate(values, observe);
  std::ranges::sort(values);
  return values[values.size() / 2];
}

int64_t count_cycles(const CycleCounter& counter, auto work) {
  if (counter.error() != 0) {
    work();
    return kNotCounted;
  }
  const std::optional<CounterReading> start = counter.read();
  work();
  const std::optional<CounterReading> end = counter.read();
  const std::optional<uint64_t> cycles = start && end ? cycles_between(*start, *end) : std::nullopt;
  return cycles ? static_cast<int64_t>(*cycles) : kNotCounted;
}

Record timed_record(std::string_view type, const Timer* timer) {
  Record record(type);
  if (timer) record.text("timer", timer->name);
  return record;
}

// A long message evicts their code, and a chain that is fetched from memory seems a tenth slower.
void recall_yardsticks() {
  time_ns(run_chain);
  time_ns(run_contention_probe);
}

// One cell's samples in one process, as columns.
class Series {
 public:
  Series(const Cell& cell, const Timer* timer)
      : id_(cell.id), cold_(cell.cold), timer_(timer), workload_(cell) {
    // The faster of two tries, so that an interrupt does not end the doubling early.
    const auto elapsed = [&] { return time_ns([&] { run(); }); };
    int64_t ns = 0;
    for (; (ns = std::min(elapsed(), elapsed())) < kSampleNs / 2; calls_ *= 2) {
    }
    calls_ = cold_ ? 1 : std::max<int64_t>(1, (calls_ * kSampleNs + ns / 2) / ns);
    warm_up_ = ns < 100 * kWarmUpNs;
  }

  void take_sample(const CycleCounter& counter, int cpu) {
    for (const int64_t start = now_ns(); warm_up_ && now_ns() - start < kWarmUpNs;) run();
    recall_yardsticks();
    const int64_t probe_before = time_ns(run_contention_probe);
    chain_before_.push_back(time_ns(run_chain));
    if (warm_up_) run();  // the yardsticks let the vector units doze, and displace branch history
    if (cold_) workload_.chill();
    int64_t ns = 0;
    if (timer_) {
      // The library picks its own number of calls, so its time is scaled to ours.
      ns = std::llround(timer_->ns_per_call(workload_) * static_cast<double>(calls_));
      if (ns <= 0) throw WorkloadError(std::string(timer_->name) + " gave no time");
      cycles_.push_back(kNotCounted);
    } else {
      cycles_.push_back(count_cycles(counter, [&] { ns = time_ns([&] { run(); }); }));
    }
    if (ns > kEvictingNs) recall_yardsticks();
    chain_after_.push_back(time_ns(run_chain));
    probe_.push_back(std::max(probe_before, time_ns(run_contention_probe)));
    ns_.push_back(ns);
    migrated_.push_back(sched_getcpu() != cpu ? 1 : 0);
  }

  [[nodiscard]] Record record() const {
    return timed_record("samples", timer_)
        .number("id", id_)
        .number("calls", calls_)
        .numbers("ns", ns_)
        .numbers("cycles", cycles_)
        .numbers("chain_before_ns", chain_before_)
        .numbers("chain_after_ns", chain_after_)
        .numbers("probe_ns", probe_)
        .numbers("migrated", migrated_);
  }

 private:
  void run() {
    if (!workload_.run(calls_)) throw WorkloadError("a timed call failed");
  }

  uint32_t id_;
  bool cold_;
  const Timer* timer_;  // null for our own
  Workload workload_;
  int64_t calls_ = 1;
  bool warm_up_;
  std::vector<int64_t> ns_, cycles_, chain_before_, chain_after_, probe_, migrated_;
};

void describe_clock(int cpu, const Timer* timer) {
  const CycleEvent event = cycle_event(SystemFiles(), cpu);
  const CycleCounter counter(event);
  timed_record("clock", timer)
      .number("event", static_cast<int64_t>(event.config))
      .text("pmu", event.pmu)
      .number("errno", counter.error())
      .number("chain_cycles", kChainCycles)
      .number("chain_counted", median_of([&] { return count_cycles(counter, run_chain); }))
      .print();
}

void measure_in_this_process(const std::vector<Cell>& cells, uint32_t samples, const Assignment& assignment,
                             const Timer* timer, Random random, const BeginStep& begin_cell) {
  const int cpu = assignment.cpu;
  const CycleCounter counter(cycle_event(SystemFiles(), cpu));
  std::vector<std::unique_ptr<Series>> series(cells.size());
  const auto with_cell = [&](size_t i, auto work) {
    begin_cell(i);
    if (assignment.has_avx) clear_upper_vectors();
    try {
      work();
    } catch (const std::exception& error) {
      report_failure(cells[i], error.what());
      series[i].reset();
    }
  };

  for (size_t i = 0; i < cells.size(); ++i) {
    with_cell(i, [&] { series[i] = std::make_unique<Series>(cells[i], timer); });
  }
  std::vector<size_t> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  for (uint32_t sample = 0; sample < samples; ++sample) {
    for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
    for (const size_t i : order) {
      if (series[i]) with_cell(i, [&] { series[i]->take_sample(counter, cpu); });
    }
  }

  const int64_t empty_ns = median_of([] { return time_ns([] {}); });
  const int64_t empty_cycles = median_of([&] { return count_cycles(counter, [] { time_ns([] {}); }); });
  for (const auto& one : series) {
    if (one) one->record().number("empty_ns", empty_ns).number("empty_cycles", empty_cycles).print();
  }
}

void measure_in_processes(const Assignment& assignment, const Timer* timer) {
  const uint32_t processes = assignment.settings.number("processes");
  const uint32_t samples = assignment.settings.number("samples");
  Random random(assignment.settings.number("seed"));
  std::vector<Cell> cells = assignment.cells;
  describe_clock(assignment.cpu, timer);
  for (uint32_t process = 0; process < processes && !cells.empty();) {
    const Random order(random.below(SIZE_MAX));
    const size_t stack_shift = 64 * (1 + random.below(kPageBytes / 64));
    const auto mishap = isolate(assignment.seconds_per_step, [&](const BeginStep& begin_cell) {
      // Forked processes would all share one stack address, and so one pattern of aliasing.
      void* gap = alloca(stack_shift);
      asm volatile("" : : "r"(gap) : "memory");
      measure_in_this_process(cells, samples, assignment, timer, order, begin_cell);
    });
    if (mishap) {
      report_failure(cells[mishap->step], mishap->what + " while it was timed");
      cells.erase(cells.begin() + static_cast<ptrdiff_t>(mishap->step));
    } else {
      Record("process").number("number", process++).print();
    }
  }
}

}  // namespace

void measure(const Assignment& assignment) { measure_in_processes(assignment, nullptr); }

void measure_with(const Assignment& assignment, const Timer& timer) {
  measure_in_processes(assignment, &timer);
}

}  // namespace wb::runner
