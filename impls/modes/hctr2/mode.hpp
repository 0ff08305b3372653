// HCTR2 (Crowley, Huckleberry and Biggers, ePrint 2021/1441), in the paper's symbols.
// Any tweak; messages of 16 bytes or more. The first block is the one that passes through AES.
#pragma once

#include "primitives/xctr.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
class Hctr2 {
 public:
  void set_key(const KeySetup& setup) {
    aes_.set_key(setup.key);
    hash_.set_key(aes_.forward(Block{0, 0}));
    L_ = aes_.forward(Block{1, 0});
  }

  void encrypt(const Message& m) const { apply<Direction::kEncrypt>(m); }
  void decrypt(const Message& m) const { apply<Direction::kDecrypt>(m); }

 private:
  template <Direction D>
  void apply(const Message& m) const {
    const uint8_t* N = m.in + kBlockBytes;
    const size_t bytes = m.bytes - kBlockBytes;
    const size_t partial = bytes % kBlockBytes;

    // Both hashes start with the tweak, and end with the same padding.
    const Block lengths{16 * uint64_t{m.tweak_bytes} + (partial ? 3 : 2), 0};
    const Block tweak_state = hash_.absorb(hash_.absorb(Block{}, lengths), m.tweak, m.tweak_bytes);
    const Block padding = partial ? padding_term(partial) : Block{};

    const Block MM = load(m.in) ^ padding ^ hash_.absorb(tweak_state, N, bytes);
    const Block UU = aes_.template in_direction<D>()(MM);
    const Block S = MM ^ UU ^ L_;
    store(m.out,
          UU ^ padding ^ xctr_and_hash(aes_.forward, S, N, m.out + kBlockBytes, bytes, hash_, tweak_state));
  }

  // The hash is linear, so the 0x01 after a partial block can be hashed apart from it.
  [[nodiscard]] Block padding_term(size_t position) const {
    const uint64_t one = uint64_t{1} << 8 * position % 64;
    return hash_.absorb(Block{}, position < 8 ? Block{one, 0} : Block{0, one});
  }

  Polyval hash_;
  AesPermutation<KeyBits> aes_;
  Block L_;
};

}  // namespace wb::WB_BACKEND
