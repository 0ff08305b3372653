#include "primitives/speck.hpp"

#include "primitives/simd_xex.hpp"

namespace wb::WB_BACKEND {
namespace {

// Between memory order and pairs of vectors that hold y and x, in either direction.
WB_INLINE void transpose(XexBatch& v) {
  unroll<kXexVectors / 2>([&](auto i) WB_LAMBDA {
    const Simd a = v[2 * i], b = v[2 * i + 1];
    v[2 * i] = shuffle_in_lanes<0, 2>(a, b);
    v[2 * i + 1] = shuffle_in_lanes<1, 3>(a, b);
  });
}

template <Direction D>
Block xex_with(std::span<const uint64_t> keys, Block mask, const uint8_t* in, uint8_t* out, size_t bytes) {
  const auto cipher = [&](XexBatch& v) WB_LAMBDA {
    transpose(v);
    for (const uint64_t& word : keys) {
      const Simd key = load_repeated<Simd>(word);
      unroll<kXexVectors / 2>([&](auto i) WB_LAMBDA { speck_round<D>(v[2 * i + 1], v[2 * i], key); });
    }
    transpose(v);
  };
  return simd_xex(cipher, mask, in, out, bytes);
}

}  // namespace

template <size_t KeyBits, Direction D>
Block xex(const Speck128<KeyBits, D>& speck, Block mask, const uint8_t* in, uint8_t* out, size_t bytes) {
  return xex_with<D>(speck.keys, mask, in, out, bytes);
}

template Block xex(const Speck128<128>&, Block, const uint8_t*, uint8_t*, size_t);
template Block xex(const Speck128<256>&, Block, const uint8_t*, uint8_t*, size_t);
template Block xex(const Speck128<128, Direction::kDecrypt>&, Block, const uint8_t*, uint8_t*, size_t);
template Block xex(const Speck128<256, Direction::kDecrypt>&, Block, const uint8_t*, uint8_t*, size_t);

}  // namespace wb::WB_BACKEND
