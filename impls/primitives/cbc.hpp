// CBC's two shapes, each over either direction of AES, as CMC needs. Lengths are multiples of 16.
#pragma once

#include "primitives/aes.hpp"
#include "primitives/chains.hpp"

namespace wb::WB_BACKEND {

// out[i] = AES(in[i] ^ out[i - 1]), on up to kMostChains chains. A state goes from out[-1] to the last block.
template <size_t KeyBits, Direction D>
void cbc_chain(const Aes<KeyBits, D>& aes, std::span<CipherChain> chains);

// out[i] = AES(in[i]) ^ in[i - 1], with in[-1] = iv.
template <size_t KeyBits, Direction D>
void cbc_unchain(const Aes<KeyBits, D>& aes, Block iv, const uint8_t* in, uint8_t* out, size_t bytes);

}  // namespace wb::WB_BACKEND
