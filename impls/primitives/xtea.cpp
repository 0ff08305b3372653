#include "primitives/xtea.hpp"

#include "primitives/simd_xex.hpp"

namespace wb::WB_BACKEND {

template <Direction D>
uint64_t xex(const Xtea<D>& xtea, uint64_t mask, const uint8_t* in, uint8_t* out, size_t bytes) {
  const auto cipher = [&](XexBatch& v) WB_LAMBDA {
    std::array<Vector<uint32_t, sizeof(Simd)>, kXexVectors / 2> a, b;
    unroll<kXexVectors / 2>([&](auto i) WB_LAMBDA {
      a[i] = as<uint32_t>(shuffle_in_lanes<0, 2, 4, 6>(v[2 * i], v[2 * i + 1]));
      b[i] = as<uint32_t>(shuffle_in_lanes<1, 3, 5, 7>(v[2 * i], v[2 * i + 1]));
    });
    xtea.rounds(a, b);
    unroll<kXexVectors / 2>([&](auto i) WB_LAMBDA {
      v[2 * i] = as<uint64_t>(shuffle_in_lanes<0, 4, 1, 5>(a[i], b[i]));
      v[2 * i + 1] = as<uint64_t>(shuffle_in_lanes<2, 6, 3, 7>(a[i], b[i]));
    });
  };
  return simd_xex(cipher, mask, in, out, bytes);
}

template uint64_t xex(const Xtea<>&, uint64_t, const uint8_t*, uint8_t*, size_t);
template uint64_t xex(const Xtea<Direction::kDecrypt>&, uint64_t, const uint8_t*, uint8_t*, size_t);

}  // namespace wb::WB_BACKEND
