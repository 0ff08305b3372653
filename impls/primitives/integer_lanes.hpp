// Operations on vectors of integers that ChaCha, NH, Poly1305 and the lightweight ciphers share.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

// The sum of the lanes, in each 64-bit half.
template <class V>
WB_INLINE Block add_lanes(V v) {
  if constexpr (sizeof(V) == kBlockBytes) {
    return v;
  } else {
    const auto halves = std::bit_cast<std::array<Vector<uint64_t, sizeof(V) / 2>, 2>>(v);
    return add_lanes(halves[0] + halves[1]);
  }
}

// `rotate_left` for one 32-bit word too, so that a round is written once for words and vectors.
template <int Bits, class W>
WB_INLINE W rotate_words(W words) {
  if constexpr (std::is_integral_v<W>) {
    return std::rotl(words, Bits);
  } else {
    return rotate_left<Bits>(words);
  }
}

// In each lane, word j of vector i changes places with word i of vector j.
template <class W>
WB_INLINE std::array<W, 4> transpose_words(W a, W b, W c, W d) {
  const W low_ab = shuffle_in_lanes<0, 4, 1, 5>(a, b), high_ab = shuffle_in_lanes<2, 6, 3, 7>(a, b);
  const W low_cd = shuffle_in_lanes<0, 4, 1, 5>(c, d), high_cd = shuffle_in_lanes<2, 6, 3, 7>(c, d);
  return {shuffle_in_lanes<0, 2>(low_ab, low_cd), shuffle_in_lanes<1, 3>(low_ab, low_cd),
          shuffle_in_lanes<0, 2>(high_ab, high_cd), shuffle_in_lanes<1, 3>(high_ab, high_cd)};
}

}  // namespace wb::WB_BACKEND
