#include "backends/neon.hpp"

namespace wb::WB_BACKEND {
namespace {

// Eight 16-bit products, of byte i of a and byte i of b.
WB_INLINE Block byte_products(uint8x8_t a, uint8x8_t b) {
  return cast<Block>(vmull_p8(cast<poly8x8_t>(a), cast<poly8x8_t>(b)));
}

// The products of bytes that are `Distance` apart, modulo 8, each at its place in the whole product.
template <int Distance>
WB_INLINE Block diagonal(uint8x8_t a, uint8x8_t b) {
  Block products = byte_products(a, vext_u8(b, b, Distance));
  if constexpr (Distance < 4) products ^= byte_products(vext_u8(a, a, Distance), b);

  // Product i belongs at byte 2i + Distance, but the last `Distance` have wrapped, and belong 8 bytes lower.
  const uint8x8_t high = half<1>(products);
  const uint8x8_t unwrapped = Distance < 4 ? high & vcreate_u8(~0ULL >> 16 * Distance % 64) : uint8x8_t{};
  const uint8x16_t moved = vcombine_u8(half<0>(products) ^ high ^ unwrapped, unwrapped);
  return cast<Block>(vextq_u8(moved, moved, 16 - Distance));
}

}  // namespace

// The method of Câmara, Gouvêa, López and Dahab (2013): eight multiplies of eight bytes each.
Block carryless_product(uint8x8_t a, uint8x8_t b) {
  return byte_products(a, b) ^ diagonal<1>(a, b) ^ diagonal<2>(a, b) ^ diagonal<3>(a, b) ^ diagonal<4>(a, b);
}

}  // namespace wb::WB_BACKEND
