// Describes every CPU that this process may use. It is built first, to learn what else to build.
#include "affinity.hpp"
#include "core.hpp"

int main() {
  using namespace wb::runner;
  for (const int cpu : allowed_cpus()) {
    if (pin_to(cpu)) describe(identify_core(), cpu).print();
  }
}
