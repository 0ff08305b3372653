// The body of XTS: out[i] = AES(in[i] ^ m) ^ m, with m = mask x^i.
#pragma once

#include "primitives/aes.hpp"

namespace wb::WB_BACKEND {

// `bytes` is a non-zero multiple of 16. Returns the mask of the last block.
template <size_t KeyBits, Direction D>
Block xex(const Aes<KeyBits, D>& aes, Block mask, const uint8_t* in, uint8_t* out, size_t bytes);

}  // namespace wb::WB_BACKEND
