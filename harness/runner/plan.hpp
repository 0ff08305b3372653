// One line of a plan: a verb, then `name=value` fields, separated by spaces. Bytes are in hex.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace wb::runner {

using Bytes = std::vector<uint8_t>;

struct PlanError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Borrows its text. A getter throws PlanError if the field is malformed, or absent with no fallback.
class PlanLine {
 public:
  explicit PlanLine(std::string_view line);

  [[nodiscard]] std::string_view verb() const { return verb_; }
  [[nodiscard]] std::string text(std::string_view name, std::optional<std::string_view> fallback = {}) const;
  [[nodiscard]] uint32_t number(std::string_view name, std::optional<uint32_t> fallback = {}) const;
  [[nodiscard]] Bytes bytes(std::string_view name) const;  // empty if absent

 private:
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;

  std::string_view verb_;
  std::vector<std::pair<std::string_view, std::string_view>> fields_;
};

}  // namespace wb::runner
