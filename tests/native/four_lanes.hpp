// Included ahead of the vaes512 backend, this computes its 512-bit intrinsics one lane at a time, so that its
// four-lane logic can be tested on a core that has only AES-NI.
#pragma once

#include <immintrin.h>

#include <array>
#include <bit>
#include <cstdint>

namespace four_lanes {

using Wide = long long __attribute__((vector_size(64)));
using Half = long long __attribute__((vector_size(32)));
using Lane = long long __attribute__((vector_size(16)));
using Lanes = std::array<Lane, 4>;

inline Wide each_lane(Wide a, Wide b, auto operation) {
  Lanes result{};
  for (size_t i = 0; i < 4; ++i)
    result[i] = operation(std::bit_cast<Lanes>(a)[i], std::bit_cast<Lanes>(b)[i]);
  return std::bit_cast<Wide>(result);
}

// Touches only the bytes in the mask, as the instructions do.
inline void copy_masked(void* to, const void* from, uint64_t mask) {
  for (int i = 0; i < 64; ++i) {
    if (mask >> i & 1) static_cast<uint8_t*>(to)[i] = static_cast<const uint8_t*>(from)[i];
  }
}

template <class V>
V masked_load(uint64_t mask, const void* from) {
  V v{};
  copy_masked(&v, from, mask);
  return v;
}

inline void masked_store(void* to, uint64_t mask, Wide v) { copy_masked(to, &v, mask); }
inline Wide repeated(Lane lane) { return std::bit_cast<Wide>(Lanes{lane, lane, lane, lane}); }
inline Wide widened(Lane lane) { return std::bit_cast<Wide>(Lanes{lane}); }
inline Half half(Wide v, int which) { return std::bit_cast<std::array<Half, 2>>(v)[which]; }

}  // namespace four_lanes

// No register holds such a vector, so there is none to keep it in.
namespace wb::vaes512 {
template <class V>
  requires(sizeof(V) == 64)
void keep(V& /*v*/) {}
}  // namespace wb::vaes512

#define EACH_LANE(a, b, expression) \
  four_lanes::each_lane(a, b,       \
                        [](four_lanes::Lane x, [[maybe_unused]] four_lanes::Lane y) { return expression; })

#undef _mm512_bslli_epi128
#undef _mm512_bsrli_epi128
#undef _mm512_clmulepi64_epi128
#undef _mm512_extracti64x4_epi64
#undef _mm512_castsi512_si256
#define _mm512_aesenc_epi128(a, b) EACH_LANE(a, b, _mm_aesenc_si128(x, y))
#define _mm512_aesenclast_epi128(a, b) EACH_LANE(a, b, _mm_aesenclast_si128(x, y))
#define _mm512_aesdec_epi128(a, b) EACH_LANE(a, b, _mm_aesdec_si128(x, y))
#define _mm512_aesdeclast_epi128(a, b) EACH_LANE(a, b, _mm_aesdeclast_si128(x, y))
#define _mm512_mul_epu32(a, b) EACH_LANE(a, b, _mm_mul_epu32(x, y))
#define _mm512_clmulepi64_epi128(a, b, halves) EACH_LANE(a, b, _mm_clmulepi64_si128(x, y, halves))
#define _mm512_bslli_epi128(a, bytes) EACH_LANE(a, a, _mm_bslli_si128(x, bytes))
#define _mm512_bsrli_epi128(a, bytes) EACH_LANE(a, a, _mm_bsrli_si128(x, bytes))
#define _mm512_broadcast_i32x4 four_lanes::repeated
#define _mm512_zextsi128_si512 four_lanes::widened
#define _mm512_extracti64x4_epi64 four_lanes::half
#define _mm512_castsi512_si256(v) four_lanes::half(v, 0)
#define _mm512_mask_storeu_epi8 four_lanes::masked_store
#define _mm512_maskz_loadu_epi8 four_lanes::masked_load<four_lanes::Wide>
#define _mm256_maskz_loadu_epi8 four_lanes::masked_load<four_lanes::Half>
#define _mm_maskz_loadu_epi8 four_lanes::masked_load<four_lanes::Lane>
