#include "plan.hpp"

#include <charconv>

namespace wb::runner {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

std::string_view take_word(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(kSpace), rest.size()));
  size_t length = 0;
  while (length < rest.size() && static_cast<unsigned char>(rest[length]) > ' ') ++length;
  const std::string_view word = rest.substr(0, length);
  rest.remove_prefix(length);
  return word;
}

[[noreturn]] void refuse(std::string_view name, std::string_view problem) {
  throw PlanError("field " + std::string(name.substr(0, 40)) + " " + std::string(problem));
}

template <class Number>
bool parse(std::string_view digits, Number& value, int base) {
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, value, base);
  return error == std::errc() && stop == end;
}

}  // namespace

PlanLine::PlanLine(std::string_view line) : verb_(take_word(line)) {
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    const size_t equals = word.find('=');
    if (equals == std::string_view::npos) refuse(word, "has no value");
    fields_.emplace_back(word.substr(0, equals), word.substr(equals + 1));
  }
  if (!line.empty()) throw PlanError("the line holds a control character");
}

std::string PlanLine::text(std::string_view name, std::optional<std::string_view> fallback) const {
  if (const auto value = find(name)) return std::string(*value);
  if (!fallback) refuse(name, "is missing");
  return std::string(*fallback);
}

uint32_t PlanLine::number(std::string_view name, std::optional<uint32_t> fallback) const {
  if (fallback && !find(name)) return *fallback;
  uint32_t value = 0;
  if (!parse(text(name), value, 10)) refuse(name, "is not a number below 2^32");
  return value;
}

Bytes PlanLine::bytes(std::string_view name) const {
  const std::string_view hex = find(name).value_or("");
  if (hex.size() % 2 != 0) refuse(name, "has an odd number of digits");
  Bytes value(hex.size() / 2);
  for (size_t i = 0; i < value.size(); ++i) {
    if (!parse(hex.substr(2 * i, 2), value[i], 16)) refuse(name, "is not hex");
  }
  return value;
}

std::optional<std::string_view> PlanLine::find(std::string_view name) const {
  for (const auto& [key, value] : fields_) {
    if (key == name) return value;
  }
  return std::nullopt;
}

}  // namespace wb::runner
