// NEON without the cryptography extensions: Cortex-A7. No branch or address depends on a secret.
#pragma once

#include "backends/arm.hpp"
#include "backends/bitsliced_aes.hpp"

namespace wb::WB_BACKEND {

inline constexpr bool kHasClmul = false;

Block carryless_product(uint8x8_t a, uint8x8_t b);

template <int I>
WB_INLINE uint8x8_t half(Block block) {
  return I == 0 ? vget_low_u8(raw(block)) : vget_high_u8(raw(block));
}

template <int I, int J>
WB_INLINE Block clmul(Block a, Block b) {
  return carryless_product(half<I>(a), half<J>(b));
}

}  // namespace wb::WB_BACKEND
