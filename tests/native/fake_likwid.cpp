// Preloaded, this stands in for likwid's marker API. A region counts $FAKE_EVENTS of its first event, and
// twice as many of its second.
#include <cstdlib>

namespace {

bool ready = false, running = false;
int entries = 0;

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void likwid_markerInit() { ready = true; }
void likwid_markerThreadInit() {}
void likwid_markerClose() {}
int likwid_markerRegisterRegion(const char*) { return entries = 0; }

int likwid_markerStartRegion(const char*) {
  running = ready;
  return running ? 0 : -1;
}

int likwid_markerStopRegion(const char*) {
  entries += running ? 1 : 0;
  running = false;
  return 0;
}

void likwid_markerGetRegion(const char*, int* events, double* values, double* seconds, int* count) {
  values[0] = std::atof(std::getenv("FAKE_EVENTS"));
  values[1] = 2 * values[0];
  *events = 2;
  *seconds = 1;
  *count = entries;
}

int perfmon_getIdOfActiveGroup() { return 0; }
const char* perfmon_getEventName(int, int event) { return event == 0 ? "CPU_CYCLES" : "INST_RETIRED"; }
}
#pragma GCC visibility pop
