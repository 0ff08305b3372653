#include "backends/portable.hpp"

namespace wb::WB_BACKEND {
namespace {

// Integer multiplies on every fourth bit: at most 8 terms meet in a column, so carries stay in the gaps.
uint64_t product32(uint32_t a, uint32_t b) {
  constexpr uint64_t kEveryFourth = 0x1111111111111111;
  uint64_t product = 0;
  unroll<4>([&](auto column) WB_LAMBDA {
    uint64_t sum = 0;
    unroll<4>([&](auto i)
                  WB_LAMBDA { sum ^= (a & kEveryFourth << i) * (b & kEveryFourth << (column + 4 - i) % 4); });
    product |= sum & kEveryFourth << column;
  });
  return product;
}

}  // namespace

Block carryless_product(uint64_t a, uint64_t b) {
  const uint64_t low = product32(a, b);
  const uint64_t high = product32(a >> 32, b >> 32);
  const uint64_t middle = product32(a ^ a >> 32, b ^ b >> 32) ^ low ^ high;
  return Block{low ^ middle << 32, high ^ middle >> 32};
}

}  // namespace wb::WB_BACKEND
