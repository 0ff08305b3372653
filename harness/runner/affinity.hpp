// Which CPUs this process may use.
#pragma once

#include <vector>

namespace wb::runner {

std::vector<int> allowed_cpus();

// False if the CPU is not allowed.
bool pin_to(int cpu);

}  // namespace wb::runner
