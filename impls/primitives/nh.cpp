#include "primitives/nh.hpp"

#include "primitives/integer_lanes.hpp"

namespace wb::WB_BACKEND {
namespace {

// The sums of the words of a, and of b.
template <class V>
WB_INLINE Block sum_words(V a, V b) {
  return add_lanes(shuffle_in_lanes<0, 2>(a, b) + shuffle_in_lanes<1, 3>(a, b));
}

}  // namespace

void Nh::set_key(const uint8_t* key) {
  for (auto& passes : key_) {
    for (size_t pass = 0; pass < kPasses; ++pass) {
      const uint8_t* words = key + 16 * pass;
      passes[pass] = Factors::of(load<Simd>(words), load<Simd>(words + sizeof(Simd)));
    }
    key += sizeof(Factors);
  }
}

Nh::Digest Nh::hash(const uint8_t* data, size_t bytes) const {
  std::array<Simd, kPasses> sums{};
  const auto* key = key_.data();
  const auto add_products = [&](Factors message, Simd present) WB_LAMBDA {
    unroll<kPasses>([&](auto pass) WB_LAMBDA {
      const Simd left = add32(message.left, (*key)[pass].left) & present;
      const Simd right = add32(message.right, (*key)[pass].right);
      sums[pass] = add_word_products(sums[pass], left, right);
    });
  };

  for (; bytes >= sizeof(Factors); data += sizeof(Factors), bytes -= sizeof(Factors), ++key) {
    add_products(Factors::of(load<Simd>(data), load<Simd>(data + sizeof(Simd))), ~Simd{});
  }
  if (bytes > 0) {
    // A unit of zeros would still add the products of its key, so absent units are masked out.
    const Simd offsets = lane_numbers<Simd>(Block{16, 16});
    const Simd present = -((Factors::of(offsets, offsets + sizeof(Simd)).left - bytes) >> 63);
    add_products(Factors::of(load_within<Simd>(data, bytes, 0), load_within<Simd>(data, bytes, 1)), present);
  }
  const Block low = sum_words(sums[0], sums[1]), high = sum_words(sums[2], sums[3]);
  Digest digest;
  store(&digest[0], low);
  store(&digest[2], high);
  return digest;
}

}  // namespace wb::WB_BACKEND
