// The identity and features of the CPU that is running.
#pragma once

#include <string>
#include <vector>

#include "record.hpp"

namespace wb::runner {

struct Core {
  std::string arch, brand;
  Record identity;                    // the fields that targets match
  std::vector<std::string> features;  // usable: the operating system supports them too
};

// Pin first: the cores of a hybrid machine differ.
Core identify_core();

Record describe(const Core& core, int cpu);

}  // namespace wb::runner
