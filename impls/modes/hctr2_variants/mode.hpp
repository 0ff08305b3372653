// CHCTR2 and HCTR2-TwKD (Chen and others, ePrint 2026/085): HCTR2 with AES-256, beyond the birthday bound.
// Messages of 16 bytes or more.
#pragma once

#include <algorithm>

#include "modes/hctr2/layer.hpp"
#include "modes/hctr2_variants/merged_hash.hpp"

namespace wb::WB_BACKEND {

// Two HCTR2 in a row, under any tweak. The hash that ends one and the hash that starts the other have the
// same input, and only their XOR is needed: three passes of multiplications instead of four.
class Chctr2 {
 public:
  static size_t storage_bytes(size_t longest) { return MergedPolyval::storage_bytes(merged_blocks(longest)); }

  void set_key(const KeySetup& setup) {
    std::array<Block, 2> h;
    for (size_t i = 0; i < 2; ++i) {
      const uint8_t* key = setup.key + i * Aes<256>::kKeyBytes;
      h[i] = layers_[i].set_key(key);
      inverses_[i].set_key(key);
    }
    merged_.set_key(h[0], h[1], merged_blocks(setup.longest), setup.storage);
  }

  void encrypt(const Message& m) const { cascade(layers_[0], layers_[0].aes, layers_[1], layers_[1].aes, m); }
  void decrypt(const Message& m) const { cascade(layers_[1], inverses_[1], layers_[0], inverses_[0], m); }

 private:
  using Layer = Hctr2Layer<256>;

  // The merged hash's table is twice the size of its input. Beyond these lengths, the hashes run apart.
  static constexpr size_t kMergedMessageBytes = 16384, kMergedTweakBytes = 64;

  static constexpr size_t merged_blocks(size_t longest) {
    return hctr2_hashed_blocks(kMergedTweakBytes, std::min(longest, kMergedMessageBytes));
  }

  WB_INLINE void cascade(const Layer& first, const auto& first_cipher, const Layer& second,
                         const auto& second_cipher, const Message& m) const {
    Message between = m;
    between.in = m.out;
    const Layer::Frame first_frame = first.frame(m);
    const Layer::Frame second_frame = second.frame(m);

    const LateSum MM = first.enter(first_frame, m);
    LateSum second_MM;
    if (hctr2_hashed_blocks(m.tweak_bytes, m.bytes) <= merged_.capacity()) {
      const Block UU = first_cipher(MM);
      second_MM = {UU, xctr_and_merged_hash(first.aes, MM.value() ^ UU ^ first.L, m, merged_)};
    } else {
      first.leave(first_cipher, MM, first_frame, m);
      second_MM = second.enter(second_frame, between);
    }
    second.leave(second_cipher, second_MM, second_frame, between);
  }

  std::array<Layer, 2> layers_;
  std::array<InverseAes<256>, 2> inverses_;
  MergedPolyval merged_;
};

// A key for each 126-bit tweak. So every message pays for a key setup, cut down to what it uses.
class Hctr2Twkd {
 public:
  void set_key(const KeySetup& setup) { master_.set_key(setup.key); }

  void encrypt(const Message& m) const { apply<Direction::kEncrypt>(m); }
  void decrypt(const Message& m) const { apply<Direction::kDecrypt>(m); }

 private:
  template <Direction D>
  void apply(Message m) const {
    const Block T = load(m.tweak);
    std::array e{T, T | Block{0x40, 0}, T | Block{0x80, 0}};
    master_(e);
    m.tweak_bytes = 0;

    Hctr2Layer<256> layer;
    layer.aes.set_key(e[0] ^ e[1], e[0] ^ e[2]);
    if constexpr (D == Direction::kEncrypt) {
      layer.derive_subkeys(m.bytes);
      layer.apply(layer.aes, m);
    } else {
      InverseAes<256> inverse;
      inverse.set_key(e[0] ^ e[1], e[0] ^ e[2]);
      layer.derive_subkeys(m.bytes);
      layer.apply(inverse, m);
    }
  }

  Aes<256> master_;
};

}  // namespace wb::WB_BACKEND
