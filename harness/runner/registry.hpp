// The implementations that are linked in. The build generates the table.
#pragma once

#include <initializer_list>
#include <span>

#include "plan.hpp"
#include "widebench.h"

namespace wb::runner {

struct Entry {
  const char* mode;
  const char* name;
  const char* features;   // that the core must have, separated by spaces
  wb_impl (*describe)();  // compiled for those features, so it may not be called without them
};

std::span<const Entry> registry();

inline const Entry& find_entry(const std::string& mode, const std::string& name) {
  for (const Entry& entry : registry()) {
    if (entry.mode == mode && entry.name == name) return entry;
  }
  throw PlanError("this runner was built without " + mode + " on " + name);
}

}  // namespace wb::runner
