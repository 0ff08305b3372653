// Times an implementation that only records how it is called.
//   spy calls 'cell ...'   a record for each of four calls
//   spy order SEED         a record for each stretch of calls to one cell, of three, in one process
#include <sched.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <string>

#include "cpuid.hpp"
#include "isolate.hpp"
#include "measure.hpp"
#include "record.hpp"
#include "registry.hpp"

namespace wb::runner {

std::span<const Entry> registry() { return {}; }

namespace {

struct Stretch {
  int64_t bytes, first_ns, last_ns, found_dirty;
};

struct Log {
  size_t count;
  std::array<Stretch, 1000> stretches;
};

Log* calls_seen = nullptr;
bool can_see_vector_state = false;

// Whether the upper halves of the vector registers were in use. They are afterwards.
bool dirty_upper_vectors() {
  uint32_t in_use = 0;
#ifdef __x86_64__
  if (can_see_vector_state) {
    asm volatile("xgetbv\n vpcmpeqb %%ymm1, %%ymm1, %%ymm1" : "=a"(in_use) : "c"(1) : "edx", "xmm1");
  }
#endif
  return (in_use & 4) != 0;
}

wb_status log_call(void* /*context*/, const wb_message* message, size_t /*count*/) {
  const bool dirty = dirty_upper_vectors();
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const int64_t ns = int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
  const auto bytes = static_cast<int64_t>(message->bytes);
  Log& log = *calls_seen;
  if (log.count == 0 || log.stretches[log.count - 1].bytes != bytes) {
    log.stretches.at(log.count++) = {bytes, ns, ns, dirty ? 1 : 0};
  }
  log.stretches[log.count - 1].last_ns = ns;
  return WB_OK;
}

wb_status print_call(void* /*context*/, const wb_message* message, size_t /*count*/) {
  const auto in = reinterpret_cast<intptr_t>(message->in), out = reinterpret_cast<intptr_t>(message->out);
  Record("call").number("in", in).number("out", out).number("tweak", message->tweak[0]).print();
  return WB_OK;
}

wb_impl spy(wb_call call) {
  wb_impl impl{};
  impl.context_bytes = [](size_t) -> size_t { return 64; };
  impl.set_key = [](void*, const uint8_t*, size_t, size_t) { return WB_OK; };
  impl.encrypt = call;
  return impl;
}

void print_order(const std::string& seed) {
#ifdef __x86_64__
  uint32_t eax = 0xD, ecx = 1;
  asm("cpuid" : "+a"(eax), "+c"(ecx) : : "ebx", "edx");
  can_see_vector_state = (eax & 4) != 0 && (read_xcr0() & 4) != 0;
#endif
  const Shared<Log> log;
  calls_seen = &*log;
  std::vector<Cell> cells;
  for (const std::string id : {"1", "2", "3"}) {
    cells.emplace_back(PlanLine("cell op=encrypt tweak_bytes=0 id=" + id + " bytes=" + id), spy(log_call));
  }
  const std::string settings = "measure processes=1 samples=20 seed=" + seed;
  measure({PlanLine(settings), cells, sched_getcpu(), can_see_vector_state, 20});
  for (const Stretch& stretch : std::span((*log).stretches).first((*log).count)) {
    Record record("stretch");
    record.number("cell", stretch.bytes).number("ns", stretch.last_ns - stretch.first_ns);
    if (can_see_vector_state) record.number("found_dirty", stretch.found_dirty);
    record.print();
  }
}

}  // namespace
}  // namespace wb::runner

int main(int /*argc*/, char** argv) {
  using namespace wb::runner;
  if (std::string_view(argv[1]) == "order") {
    print_order(argv[2]);
  } else {
    const Cell cell(PlanLine(argv[2]), spy(print_call));
    Workload workload(cell);
    Record("ready").print();
    workload.chill();
    workload.run(4);
  }
}
