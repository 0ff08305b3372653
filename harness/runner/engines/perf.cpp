// The runner, for `perf stat --delay=-1 --control=fd:CONTROL,ACK`. The settings `control` and `ack` are the
// other ends of those pipes.
#include <unistd.h>

#include <array>

#include "counted.hpp"

namespace wb::runner {
namespace {

void count_with_perf(const Assignment& assignment) {
  const auto control = static_cast<int>(assignment.settings.number("control"));
  const auto ack = static_cast<int>(assignment.settings.number("ack"));
  const auto command = [&](std::string_view word) {
    std::array<char, 16> reply{};
    if (write(control, word.data(), word.size()) <= 0 || read(ack, reply.data(), reply.size()) <= 0) {
      throw WorkloadError("perf does not answer");
    }
  };
  repeat_counted(assignment, [&] { command("enable\n"); }, [&] { command("disable\n"); }).print();
}

}  // namespace
}  // namespace wb::runner

int main(int argc, char** argv) { return wb::runner::run_plan(argc, argv, wb::runner::count_with_perf); }
