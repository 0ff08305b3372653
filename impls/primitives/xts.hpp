// XTS (IEEE Std 1619) with ciphertext stealing, over any block cipher.
#pragma once

#include "primitives/doubling.hpp"

namespace wb::WB_BACKEND {

// Doubling for 8-byte blocks, modulo x^64 + x^4 + x^3 + x + 1.
WB_INLINE uint64_t times_x(uint64_t v) { return v << 1 ^ (-(v >> 63) & 0x1b); }

// Each direction of the cipher has `kKeyBytes`, `set_key` and an overload of `xex`, as in xex.hpp.
// `Forward` can also be called on one block, which is a `Unit`.
template <class Forward, class Inverse, class Unit = Block>
class Xts {
 public:
  void set_key(const KeySetup& setup) {
    forward_.set_key(setup.key);
    inverse_.set_key(setup.key);
    tweak_.set_key(setup.key + Forward::kKeyBytes);
  }

  void encrypt(const Message& m) const { apply(forward_, m); }
  void decrypt(const Message& m) const { apply(inverse_, m); }

 private:
  WB_INLINE void apply(const auto& cipher, const Message& m) const {
    const Unit T = tweak_(load<Unit>(m.tweak));
    if (m.bytes % sizeof(Unit) == 0) {
      xex(cipher, T, m.in, m.out, m.bytes);
    } else {
      apply_with_stealing(cipher, m, T);
    }
  }

  template <class Cipher>
  [[gnu::noinline]] static void apply_with_stealing(const Cipher& cipher, const Message& m, Unit T) {
    const size_t partial = m.bytes % sizeof(Unit);
    const size_t last = m.bytes - partial - sizeof(Unit);
    if (last > 0) T = times_x(xex(cipher, T, m.in, m.out, last));

    // Decryption uses the last two masks in the opposite order.
    Unit first_mask = T;
    Unit second_mask = times_x(T);
    if (std::is_same_v<Cipher, Inverse>) std::swap(first_mask, second_mask);

    std::array<uint8_t, sizeof(Unit)> Y;
    xex(cipher, first_mask, m.in + last, Y.data(), Y.size());
    auto spliced = Y;
    std::memcpy(spliced.data(), m.in + last + sizeof(Unit), partial);
    std::memcpy(m.out + last + sizeof(Unit), Y.data(), partial);
    xex(cipher, second_mask, spliced.data(), m.out + last, spliced.size());
  }

  Forward forward_;
  Inverse inverse_;
  Forward tweak_;
};

}  // namespace wb::WB_BACKEND
