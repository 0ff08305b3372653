// The counter mode of XCBv2fb and HCI: block i of the stream is AES(seed ^ i), with i big-endian and from 0.
#pragma once

#include "primitives/aes.hpp"
#include "primitives/polyhash.hpp"

namespace wb::WB_BACKEND {

// out = in ^ stream. Returns `hash.absorb(state, out, bytes, trailer)`.
Block xor_counter_and_hash(const Aes<128>& aes, Block seed, const uint8_t* in, uint8_t* out, size_t bytes,
                           const Ghash& hash, Block state, Ghash::Trailer trailer);

}  // namespace wb::WB_BACKEND
