// Multiplication modulo x^128 + x^7 + x^2 + x + 1, on little-endian blocks.
#pragma once

#include "primitives/doubling.hpp"
#include "primitives/gf128.hpp"

namespace wb::WB_BACKEND::ctet {

// A sum of unreduced products, one per lane.
template <class V>
class Products {
 public:
  WB_INLINE void add(V a, V b) {
    low_ ^= clmul<0, 0>(a, b);
    high_ ^= clmul<1, 1>(a, b);
    if constexpr (kKaratsuba) {
      // One multiplicand's sum of halves in each half.
      const V sums = shuffle_in_lanes<0, 2>(a, b) ^ shuffle_in_lanes<1, 3>(a, b);
      middle_ ^= clmul<0, 1>(sums, sums);
    } else {
      middle_ ^= clmul<0, 1>(a, b) ^ clmul<1, 0>(a, b);
    }
    keep(low_);
    keep(middle_);
    keep(high_);
  }

  [[nodiscard]] WB_INLINE V reduce() const {
    const V middle = kKaratsuba ? middle_ ^ low_ ^ high_ : middle_;
    return low_ ^ times_x64(middle ^ times_x64(high_));
  }

 private:
  static WB_INLINE V times_x64(V v) {
    if constexpr (kHasClmul) {
      return shift_left_bytes<8>(v) ^ clmul<1, 0>(v, V{} + 0x87);
    } else {
      return times_x_to<32>(times_x_to<32>(v));
    }
  }

  V low_{}, middle_{}, high_{};
};

template <class V>
WB_INLINE V multiply(V a, V b) {
  Products<V> product;
  product.add(a, b);
  return product.reduce();
}

}  // namespace wb::WB_BACKEND::ctet
