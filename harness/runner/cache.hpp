// Makes memory cold.
#pragma once

#include <cstdint>
#include <span>

namespace wb::runner {

// Returns when no cache holds any of the bytes.
void evict(std::span<const uint8_t> bytes);

}  // namespace wb::runner
