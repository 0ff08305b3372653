// The settings that can change a measurement. They are read, never written.
#pragma once

#include <string>
#include <vector>

#include "record.hpp"

namespace wb::runner {

// Reads /sys and /proc under `root`, which only tests make other than "".
class SystemFiles {
 public:
  explicit SystemFiles(std::string root = "") : root_(std::move(root)) {}

  // Without the final newline; empty if the file cannot be read.
  [[nodiscard]] std::string read(const std::string& path) const;

  // The names in a folder; none if it cannot be read.
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const;

 private:
  std::string root_;
};

// Whether a list such as "0-3,8" holds the CPU.
bool list_holds(const std::string& list, int cpu);

// A setting that this host does not expose is "unknown".
Record describe_host(const SystemFiles& files, int cpu);

}  // namespace wb::runner
