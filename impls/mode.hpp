// What a C++ mode is given. export.hpp lists what it provides in return.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "widebench.h"

namespace wb {

using Message = wb_message;
using Messages = std::span<const Message>;

struct KeySetup {
  const uint8_t* key;
  size_t longest;    // plaintext that this key must serve, in bytes
  uint8_t* storage;  // the mode's `storage_bytes(longest)`, 64-byte aligned
};

enum class Direction : uint8_t { kEncrypt, kDecrypt };

constexpr size_t ceil_div(size_t value, size_t unit) { return (value + unit - 1) / unit; }
constexpr size_t round_up(size_t value, size_t unit) { return ceil_div(value, unit) * unit; }

}  // namespace wb
