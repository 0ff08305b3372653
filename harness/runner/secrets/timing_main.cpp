// Times single calls, on fixed secrets and on random ones, in random order (Reparaz, Balasch and Verbauwhede,
// "Dude, is my code constant time?", DATE 2017). A `timings` record gives the kind and time of each.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <random>

#include "record.hpp"
#include "secret_call.hpp"

namespace wb::runner {
namespace {

constexpr uint32_t kMostSamples = 1 << 22;

// The same instructions and addresses whatever `mask` is, so that making the input leaves no trace in the
// time.
void vary(std::span<uint8_t> secrets, const Bytes& fixed, uint64_t mask, std::mt19937_64& random) {
  asm("" : "+r"(mask));
  for (size_t at = 0; at < secrets.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &fixed[at], sizeof word);
    word ^= random() & mask;
    std::memcpy(&secrets[at], &word, std::min(sizeof word, secrets.size() - at));
  }
}

bool time_both_kinds(const Cell& cell, const PlanLine& settings) {
  using Clock = std::chrono::steady_clock;
  SecretCall call(cell);
  Bytes fixed(call.secrets().begin(), call.secrets().end());
  fixed.resize(fixed.size() + sizeof(uint64_t));
  std::mt19937_64 random(settings.number("seed") + cell.id);

  const size_t samples = std::min(settings.number("samples"), kMostSamples);
  std::vector<int64_t> is_random(samples), ns(samples);
  for (size_t i = 0; i < samples; ++i) {
    const uint64_t kind = random() % 2;
    is_random[i] = static_cast<int64_t>(kind);
    vary(call.secrets(), fixed, -kind, random);
    if (call.prepare() != WB_OK) return false;
    const Clock::time_point start = Clock::now();
    const wb_status status = call.run();
    ns[i] = std::chrono::nanoseconds(Clock::now() - start).count();
    if (status != call.expected()) return false;
  }
  Record("timings").number("id", cell.id).numbers("is_random", is_random).numbers("ns", ns).print();
  return true;
}

}  // namespace
}  // namespace wb::runner

int main(int argc, char** argv) {
  using namespace wb::runner;
  return run_plan(argc, argv,
                  [](const Assignment& assignment) { examine_cells(assignment, time_both_kinds); });
}
