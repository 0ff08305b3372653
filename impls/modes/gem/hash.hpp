// GEM's polynomial hash over GF(2^256), by Horner's rule over groups with one reduction per group.
//
// pad(X) is X, zeros up to a whole element, and an element that holds X's length in bits, big-endian.
#pragma once

#include "primitives/gf256.hpp"

namespace wb::WB_BACKEND {

class GemHash {
 public:
  static constexpr size_t kVecBytes = sizeof(Gf256Vec);
  // A message's last group may have one more, for the length.
  static constexpr size_t kGroupVecs = Gf256Powers::kCount / kLanes - 1;

  using Starts = std::array<Gf256, 2>;

  void set_key(const uint8_t* key);

  // The states after pad(tweak | 0) and pad(tweak | 1).
  [[nodiscard]] WB_INLINE Starts start(const uint8_t* tweak, size_t bytes) const {
    if (bytes != kBlockBytes && bytes != sizeof(Gf256)) return start_any(tweak, bytes);
    // The hash is linear, so one product serves both.
    const size_t blocks = bytes / kBlockBytes;
    const Gf256 term =
        times_power({load(tweak), blocks == 2 ? load(tweak + kBlockBytes) : Block{}}, blocks + 1);
    return {xor_pairs(term, zero_starts_[blocks - 1][0]), xor_pairs(term, zero_starts_[blocks - 1][1])};
  }

  // Hashes the rest of pad(X), given X's last `bytes` bytes and its whole length.
  [[nodiscard]] Gf256 finish(const Gf256& state, const uint8_t* data, size_t bytes, size_t total_bytes) const;

  // The hash of one element, without padding.
  [[nodiscard]] WB_INLINE Gf256 operator()(Gf256 Z) const { return times_power(Z, 1); }

  // For kernels that hash between AES rounds.
  [[nodiscard]] WB_INLINE Gf256Sum group(size_t elements) const { return {powers_, elements}; }

  static WB_INLINE Gf256Vec load_vec(const uint8_t* data, size_t i) {
    return {load<Vec>(data + i * kVecBytes), load<Vec>(data + i * kVecBytes + sizeof(Vec))};
  }

 private:
  [[nodiscard]] WB_INLINE Gf256 times_power(Gf256 X, size_t exponent) const {
    Gf256Sum sum = group(exponent);
    sum.add_part<0>(0, widen_element(X));
    sum.add_part<1>(0, widen_element(X));
    if constexpr (kLanes == 1) sum.add_part<2>(0, widen_element(X));
    return sum.reduce();
  }

  [[nodiscard]] Starts start_any(const uint8_t* tweak, size_t bytes) const;

  template <class Ending>
  Gf256 absorb(Gf256 state, const uint8_t* data, size_t bytes, Ending ending) const;

  Gf256Powers powers_;
  std::array<Starts, 2> zero_starts_;  // of a tweak of zeros, one block long and two
};

}  // namespace wb::WB_BACKEND
