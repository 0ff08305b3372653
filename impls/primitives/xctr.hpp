// XCTR, HCTR2's counter mode: block i of the stream is AES(seed ^ i), with i little-endian and from 1.
#pragma once

#include "primitives/aes.hpp"
#include "primitives/polyhash.hpp"

namespace wb::WB_BACKEND {

// out = in ^ stream. Returns `hash.absorb(state, out, bytes)`.
template <size_t KeyBits>
Block xctr_and_hash(const Aes<KeyBits>& aes, Block seed, const uint8_t* in, uint8_t* out, size_t bytes,
                    const Polyval& hash, Block state);

}  // namespace wb::WB_BACKEND
