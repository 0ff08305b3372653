// GEM, with its instances KohiNoor and DaryaiNoor (ePrint 2024/1554), in the paper's symbols.
// Any tweak; messages of 64 bytes or more. vilF and volF are the hash followed by the weak PRF W.
#pragma once

#include "modes/gem/weak_prfs.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits, class WeakPrf>
class Gem {
 public:
  void set_key(const KeySetup& setup) {
    constexpr size_t kAesKeyBytes = Aes<KeyBits>::kKeyBytes;
    const uint8_t* cipher_keys = setup.key + sizeof(Gf256);
    hash_.set_key(setup.key);
    E1_.set_key(cipher_keys);
    E2_.set_key(cipher_keys + kAesKeyBytes);
    W_.set_key(cipher_keys + 2 * kAesKeyBytes);
  }

  void encrypt(const Message& m) const { apply<Direction::kEncrypt>(m); }
  void decrypt(const Message& m) const { apply<Direction::kDecrypt>(m); }

 private:
  template <Direction D>
  void apply(const Message& m) const {
    constexpr size_t kFirstBit = D == Direction::kDecrypt ? 1 : 0;
    const uint8_t* MR = m.in + sizeof(Gf256);
    uint8_t* CR = m.out + sizeof(Gf256);
    const size_t bytes = m.bytes - sizeof(Gf256);

    const auto starts = hash_.start(m.tweak, m.tweak_bytes);
    const Gf256 first_hash = hash_.finish(starts[kFirstBit], MR, bytes, bytes);
    // Any earlier, these rounds would sit in the scheduler and hold the hash up.
    const Gf256 ML = feistel<D>({load(m.in), load(m.in + kBlockBytes)});
    const Gf256 Z = xor_pairs(ML, W_.head(first_hash));
    const auto [U, V] = hash_(Z);
    const Gf256 second_hash = W_.xor_and_hash(U, V, MR, CR, bytes, hash_, starts[1 - kFirstBit]);
    const Gf256 CL = feistel<D>(xor_pairs(Z, W_.head(second_hash)));
    store(m.out, CL[0]);
    store(m.out + kBlockBytes, CL[1]);
  }

  template <Direction D>
  [[nodiscard]] WB_INLINE Gf256 feistel(Gf256 X) const {
    if constexpr (D == Direction::kEncrypt) X[1] ^= E1_(X[0]);
    X[0] ^= E2_(X[1]);
    if constexpr (D == Direction::kDecrypt) X[1] ^= E1_(X[0]);
    return X;
  }

  GemHash hash_;
  Aes<KeyBits> E1_, E2_;
  WeakPrf W_;
};

using KohiNoor = Gem<128, Gctr3>;

template <size_t KeyBits>
using DaryaiNoor = Gem<KeyBits, SoCtr<KeyBits>>;

}  // namespace wb::WB_BACKEND
