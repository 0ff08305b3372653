// HCTR2 under one key, but for the direction of its one block-cipher call. The variants build on this too.
#pragma once

#include "primitives/xctr.hpp"

namespace wb::WB_BACKEND {

// The block that opens both hashes.
WB_INLINE Block hctr2_lengths(const Message& m) {
  return Block{16 * uint64_t{m.tweak_bytes} + (m.bytes % kBlockBytes == 0 ? 2 : 3), 0};
}

// The 0x01 after a partial block. The hash is linear, so it can be hashed apart from that block.
WB_INLINE Block hctr2_padding(size_t position) {
  const uint64_t one = uint64_t{1} << 8 * position % 64;
  return position < 8 ? Block{one, 0} : Block{0, one};
}

template <size_t KeyBits>
struct Hctr2Layer {
  // Both hashes start with the tweak, and end with the same padding.
  struct Frame {
    Block tweak_state, padding;
  };

  Polyval hash;
  Aes<KeyBits> aes;
  Block L;

  // Once `aes` has its key. Returns the hash key h; `longest` bounds what is hashed in one piece.
  WB_INLINE Block derive_subkeys(size_t longest = SIZE_MAX) {
    std::array subkeys{Block{0, 0}, Block{1, 0}};
    aes(subkeys);
    hash.set_key(subkeys[0], longest);
    L = subkeys[1];
    return subkeys[0];
  }

  [[nodiscard]] WB_INLINE Frame frame(const Message& m) const {
    const Block lengths = hash.absorb(Block{}, hctr2_lengths(m));
    const size_t partial = m.bytes % kBlockBytes;
    return {m.tweak_bytes == 0 ? lengths : hash.absorb(lengths, m.tweak, m.tweak_bytes),
            partial == 0 ? Block{} : hash.absorb(Block{}, hctr2_padding(partial))};
  }

  // M ^ H(T, N), for the message M || N.
  [[nodiscard]] WB_INLINE Block enter(const Frame& frame, const Message& m) const {
    return load(m.in) ^ frame.padding ^
           hash.absorb(frame.tweak_state, m.in + kBlockBytes, m.bytes - kBlockBytes);
  }

  // Writes U || V. `cipher` is AES or its inverse.
  WB_INLINE void leave(const auto& cipher, Block MM, const Frame& frame, const Message& m) const {
    const Block UU = cipher(MM);
    const Block S = MM ^ UU ^ L;
    const Block hashed = xctr_and_hash(aes, S, m.in + kBlockBytes, m.out + kBlockBytes, m.bytes - kBlockBytes,
                                       hash, frame.tweak_state);
    store(m.out, UU ^ frame.padding ^ hashed);
  }

  WB_INLINE void apply(const auto& cipher, const Message& m) const {
    const Frame both = frame(m);
    leave(cipher, enter(both, m), both, m);
  }
};

}  // namespace wb::WB_BACKEND
