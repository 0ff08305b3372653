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

  void set_key(const uint8_t* key) { powers_.set_key(load<Gf256>(key)); }

  // The state after pad(tweak | bit).
  [[nodiscard]] Gf256 start(const uint8_t* tweak, size_t bytes, bool bit) const;

  // Hashes the rest of pad(X), given X's last `bytes` bytes and its whole length.
  [[nodiscard]] Gf256 finish(const Gf256& state, const uint8_t* data, size_t bytes, size_t total_bytes) const;

  // The hash of one element, without padding.
  [[nodiscard]] WB_INLINE Gf256 operator()(Gf256 Z) const {
    Gf256Sum sum = group(1);
    sum.add_part<0>(0, widen_element(Z));
    sum.add_part<1>(0, widen_element(Z));
    if constexpr (kLanes == 1) sum.add_part<2>(0, widen_element(Z));
    return sum.reduce();
  }

  // For kernels that hash between AES rounds.
  [[nodiscard]] WB_INLINE Gf256Sum group(size_t elements) const { return {powers_, elements}; }

  static WB_INLINE Gf256Vec load_vec(const uint8_t* data, size_t i) {
    return {load<Vec>(data + i * kVecBytes), load<Vec>(data + i * kVecBytes + sizeof(Vec))};
  }

 private:
  template <class Ending>
  Gf256 absorb(Gf256 state, const uint8_t* data, size_t bytes, Ending ending) const;

  Gf256Powers powers_;
};

}  // namespace wb::WB_BACKEND
