#include "primitives/gf256.hpp"

namespace wb::WB_BACKEND {
namespace {

// A base field element as a factor for `dot`, which keeps this form when it multiplies two of them.
WB_INLINE Block as_factor(Block ghash_element) { return polyval_times_x(reverse_bytes(ghash_element)); }

// An element in each lane, with its coefficients as factors.
template <class V>
struct Element {
  V k0, k1;

  [[nodiscard]] WB_INLINE V d0() const { return k0 ^ k1; }
  [[nodiscard]] WB_INLINE V d1() const { return d0() ^ dot(k1, broadcast<V>(as_factor(Block{0x40, 0}))); }

  [[nodiscard]] WB_INLINE Element times(const Element& k) const {
    const V s = dot(k0 ^ k1, k.k1);
    return {s ^ dot(k0, k.d0()), s ^ dot(k1, k.d1())};
  }
};

}  // namespace

void Gf256Powers::set_key(Gf256 K) {
  const Element<Block> first{as_factor(K[0]), as_factor(K[1])};
  Element<Block> power = first;
  std::array<Block, kLanes> k0, k1;  // of K^kLanes down to K
  for (size_t exponent = 1; exponent <= kLanes; ++exponent) {
    if (exponent > 1) power = power.times(first);
    k0[kLanes - exponent] = power.k0;
    k1[kLanes - exponent] = power.k1;
  }

  const Element<Vec> step{broadcast(power.k0), broadcast(power.k1)};
  Element<Vec> powers{load<Vec>(k0.data()), load<Vec>(k1.data())};
  const auto put = [&](size_t index, auto factors) WB_LAMBDA {
    store(&tables_[index], factors);
    store(&tables_[index + kHalves], sum_of_halves(factors));
  };
  const auto put_powers = [&](size_t highest, const auto& k) WB_LAMBDA {
    const Vec d0 = k.d0(), d1 = k.d1();
    put(k1_index(highest), k.k1);
    unroll<kLanes>([&](auto i) WB_LAMBDA {
      put(d0_index(highest) + 2 * i, lane(d0, i));
      put(d0_index(highest) + 2 * i + 1, lane(d1, i));
    });
  };
  put_powers(0, Element<Vec>{});
  for (size_t highest = kLanes; highest <= kCount; highest += kLanes, powers = powers.times(step)) {
    put_powers(highest, powers);
  }
}

}  // namespace wb::WB_BACKEND
