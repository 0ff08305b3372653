// What the XCB family shares. One block, the lone block, passes through a gate that adds the hash of the
// rest, the body. The result seeds a counter mode on the body, and leaves through a second gate and hash.
//
// A Gate has `enter(block, digest)` and its inverse, `leave`.
// A Hash is called on a function `body(key, state, trailer)` that absorbs the body, and returns the digest.
#pragma once

#include "modes/xcb/xor_counter.hpp"
#include "primitives/ctr32.hpp"

namespace wb::WB_BACKEND {

struct XcbLayout {
  enum : uint8_t { kFirst, kLast } lone_block;
  enum : uint8_t { kAdded, kXored } counter;
};

template <size_t KeyBits>
struct XcbGate : AesPermutation<KeyBits> {
  [[nodiscard]] WB_INLINE Block enter(Block A, Block u) const { return this->forward(A) ^ u; }
  [[nodiscard]] WB_INLINE Block leave(Block D, Block v) const { return this->inverse(D ^ v); }
};

// A hash that has absorbed whatever precedes the body, and ends with N blocks.
template <size_t N>
struct FramedHash {
  const Ghash& key;
  Block state;
  std::array<Block, N> trailer;

  WB_INLINE Block operator()(auto body) const { return body(key, state, Ghash::Trailer(trailer)); }
};

// A count of bits, as a big-endian block.
WB_INLINE Block bit_length(uint64_t bytes) { return reverse_bytes(Block{8 * bytes, 0}); }

// Encrypts, given the plaintext's gate and hash first; decrypts, given the ciphertext's first.
template <XcbLayout kLayout, size_t KeyBits>
WB_INLINE void xcb(const Message& m, const auto& entry, const auto& first_hash, const Aes<KeyBits>& Kc,
                   const auto& second_hash, const auto& exit) {
  const size_t bytes = m.bytes - kBlockBytes;
  const size_t lone = kLayout.lone_block == XcbLayout::kLast ? bytes : 0;
  const size_t body = kLayout.lone_block == XcbLayout::kLast ? 0 : kBlockBytes;
  const uint8_t* in = m.in + body;
  uint8_t* out = m.out + body;

  const Block u = first_hash([&](const Ghash& key, Block state, Ghash::Trailer trailer)
                                 WB_LAMBDA { return key.absorb(state, in, bytes, trailer); });
  const Block D = entry.enter(load(m.in + lone), u);
  const Block v = second_hash([&](const Ghash& key, Block state, Ghash::Trailer trailer) WB_LAMBDA {
    if constexpr (kLayout.counter == XcbLayout::kAdded) {
      return ctr32_and_hash(Kc, D, in, out, bytes, key, state, trailer);
    } else {
      return xor_counter_and_hash(Kc, D, in, out, bytes, key, state, trailer);
    }
  });
  store(m.out + lone, exit.leave(D, v));
}

}  // namespace wb::WB_BACKEND
