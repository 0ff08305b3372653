// ChaCha with a 64-bit counter and nonce (Bernstein, 2008), and its extension to 24-byte nonces.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

using ChaChaKey = std::array<Block, 2>;

// out = in ^ stream, from block 0. `rounds` is even.
void chacha_xor(int rounds, const ChaChaKey& key, uint64_t nonce, const uint8_t* in, uint8_t* out,
                size_t bytes);

ChaChaKey hchacha(int rounds, const ChaChaKey& key, Block nonce);

// The nonce is its first 16 bytes, then its last 8. HChaCha has the same number of rounds.
inline void xchacha_xor(int rounds, const ChaChaKey& key, Block nonce_head, uint64_t nonce_tail,
                        const uint8_t* in, uint8_t* out, size_t bytes) {
  if (bytes > 0) chacha_xor(rounds, hchacha(rounds, key, nonce_head), nonce_tail, in, out, bytes);
}

}  // namespace wb::WB_BACKEND
