// XTS-AES (IEEE Std 1619), with ciphertext stealing. A 16-byte tweak; messages of 16 bytes or more.
#pragma once

#include "primitives/doubling.hpp"
#include "primitives/xex.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
class XtsAes {
 public:
  void set_key(const KeySetup& setup) {
    data_.set_key(setup.key);
    tweak_.set_key(setup.key + KeyBits / 8);
  }

  void encrypt(const Message& m) const { apply<Direction::kEncrypt>(m); }
  void decrypt(const Message& m) const { apply<Direction::kDecrypt>(m); }

 private:
  template <Direction D>
  WB_INLINE void apply(const Message& m) const {
    const Block T = tweak_(load(m.tweak));
    if (m.bytes % kBlockBytes == 0) {
      xex(data_.template in_direction<D>(), T, m.in, m.out, m.bytes);
    } else {
      apply_with_stealing<D>(m, T);
    }
  }

  template <Direction D>
  void apply_with_stealing(const Message& m, Block T) const {
    const auto& aes = data_.template in_direction<D>();
    const size_t partial = m.bytes % kBlockBytes;
    const size_t last = m.bytes - partial - kBlockBytes;
    if (last > 0) T = times_x(xex(aes, T, m.in, m.out, last));

    // Decryption uses the last two masks in the opposite order.
    Block first_mask = T;
    Block second_mask = times_x(T);
    if (D == Direction::kDecrypt) std::swap(first_mask, second_mask);

    const Block Y = aes(load(m.in + last) ^ first_mask) ^ first_mask;
    Block spliced = Y;
    std::memcpy(&spliced, m.in + last + kBlockBytes, partial);
    store_partial(m.out + last + kBlockBytes, Y, partial);
    store(m.out + last, aes(spliced ^ second_mask) ^ second_mask);
  }

  AesPermutation<KeyBits> data_;
  Aes<KeyBits> tweak_;
};

}  // namespace wb::WB_BACKEND
