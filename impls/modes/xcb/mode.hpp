// XCB-AES (IEEE Std 1619.2; McGrew and Fluhrer's second XCB). Broken: for study only.
// Any tweak; messages of 16 bytes or more. The last 16 bytes are the ones that pass through AES.
#pragma once

#include "primitives/ctr32.hpp"

namespace wb::WB_BACKEND {

// Two big-endian 64-bit counts of bits.
WB_INLINE Block bit_lengths(uint64_t first_bytes, uint64_t second_bytes) {
  return reverse_bytes(Block{8 * second_bytes, 8 * first_bytes});
}

template <size_t KeyBits>
class XcbAes {
 public:
  void set_key(const KeySetup& setup) {
    Aes<KeyBits> master;
    master.set_key(setup.key);
    std::array<Block, 7> S;
    unroll<7>([&](auto i) { S[i] = reverse_bytes(Block{i, 0}); });
    master(S);
    hash_.set_key(S[0]);
    Ke_.set_key(S[1], S[2]);
    Kd_.set_key(S[3], S[4]);
    Kc_.set_key(S[5], S[6]);
  }

  void encrypt(const Message& m) const {
    const Hashes h = frame(m);
    apply(m, Ke_, h.plaintext_side, h.ciphertext_side, Kd_);
  }

  void decrypt(const Message& m) const {
    const Hashes h = frame(m);
    apply(m, Kd_, h.ciphertext_side, h.plaintext_side, Ke_);
  }

 private:
  // What a hash absorbs before and after the body.
  struct Frame {
    Block state;
    std::array<Block, 2> trailer;
  };
  struct Hashes {
    Frame plaintext_side, ciphertext_side;
  };

  // The standard's h1 and h2. The zero block that opens h1 leaves the state at zero.
  [[nodiscard]] WB_INLINE Hashes frame(const Message& m) const {
    const size_t body = m.bytes - kBlockBytes;
    const Block tweak = hash_.absorb(Block{}, m.tweak, m.tweak_bytes);
    const Block exact = bit_lengths(m.tweak_bytes + kBlockBytes, body);
    const Block closing = bit_lengths(m.tweak_bytes + kBlockBytes, round_up(body, kBlockBytes) + kBlockBytes);
    return {{tweak, {Block{}, closing}}, {hash_.absorb(tweak, Block{}), {exact, closing}}};
  }

  WB_INLINE void apply(const Message& m, const AesPermutation<KeyBits>& entry, const Frame& first,
                       const Frame& second, const AesPermutation<KeyBits>& exit) const {
    const size_t body = m.bytes - kBlockBytes;
    const Block D = entry.forward(load(m.in + body)) ^ hash_.absorb(first.state, m.in, body, first.trailer);
    const Block F = D ^ ctr32_and_hash(Kc_, D, m.in, m.out, body, hash_, second.state, second.trailer);
    store(m.out + body, exit.inverse(F));
  }

  Ghash hash_;
  AesPermutation<KeyBits> Ke_, Kd_;
  Aes<KeyBits> Kc_;
};

}  // namespace wb::WB_BACKEND
