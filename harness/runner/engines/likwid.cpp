// The runner, for `likwid-perfctr -m`. Each cell is a marker region.
#include <likwid.h>

#include <array>
#include <cmath>

#include "counted.hpp"

namespace wb::runner {
namespace {

// Opened once, after the checks have forked, and closed at exit.
class Markers {
 public:
  Markers() {
    likwid_markerInit();
    likwid_markerThreadInit();
  }
  Markers(const Markers&) = delete;
  Markers& operator=(const Markers&) = delete;
  ~Markers() { likwid_markerClose(); }
};

void require_ok(int status) {
  if (status != 0) throw WorkloadError("the marker API returned " + std::to_string(status));
}

Record read_region(const std::string& region) {
  std::array<double, 256> values{};
  auto events = static_cast<int>(values.size());
  double seconds = 0;
  int entries = 0;
  likwid_markerGetRegion(region.c_str(), &events, values.data(), &seconds, &entries);
  Record counts;
  for (int event = 0; entries > 0 && event < events; ++event) {
    const char* name = perfmon_getEventName(perfmon_getIdOfActiveGroup(), event);
    if (name && std::isfinite(values.at(event))) counts.number(name, std::llround(values.at(event)));
  }
  return counts;
}

void count_with_likwid(const Assignment& assignment) {
  static const Markers markers;
  const std::string region = "cell" + assignment.settings.text("id");
  likwid_markerRegisterRegion(region.c_str());
  const auto start = [&] { require_ok(likwid_markerStartRegion(region.c_str())); };
  const auto stop = [&] { require_ok(likwid_markerStopRegion(region.c_str())); };
  Record record = repeat_counted(assignment, start, stop);
  record.object("counts", read_region(region)).print();
}

}  // namespace
}  // namespace wb::runner

int main(int argc, char** argv) { return wb::runner::run_plan(argc, argv, wb::runner::count_with_likwid); }
