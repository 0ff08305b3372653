// AES's SubBytes and MixColumns on eight blocks at once, as logic on bit planes.
//
// The steps are ordered so that sixteen registers suffice, where sharing more sums would save a few gates.
#pragma once

#include <algorithm>

#include "backends/backend.hpp"

namespace wb::WB_BACKEND::bit_planes {

// Bit j of row i says whether input plane j enters output plane i.
using BitMatrix = std::array<uint8_t, 8>;

// A matrix as XORs of two. Signals 0 to 7 are the inputs, and each sum is the next signal.
struct XorProgram {
  std::array<std::array<uint8_t, 2>, 24> sums{};
  size_t length = 0;
  std::array<uint32_t, 8> rows{};  // the signals that each output still has to add; at the end, just one
};

// Paar's method: compute next the sum that the most rows contain.
constexpr XorProgram share_sums(BitMatrix matrix) {
  XorProgram program;
  std::ranges::copy(matrix, program.rows.begin());
  for (;; ++program.length) {
    uint32_t best = 0;
    ptrdiff_t most = 0;
    const auto known = static_cast<uint8_t>(8 + program.length);
    for (uint8_t i = 0; i < known; ++i) {
      for (uint8_t j = 0; j < i; ++j) {
        const uint32_t pair = 1U << i | 1U << j;
        const auto uses = std::ranges::count(program.rows, pair, [&](uint32_t row) { return row & pair; });
        if (uses <= most) continue;
        most = uses;
        best = pair;
        program.sums[program.length] = {i, j};
      }
    }
    if (most == 0) return program;
    for (uint32_t& row : program.rows) {
      if ((row & best) == best) row ^= best | 1U << (8 + program.length);
    }
  }
}

template <BitMatrix kMatrix>
WB_INLINE Planes apply(const Planes& x) {
  constexpr XorProgram kProgram = share_sums(kMatrix);
  std::array<Block, 8 + kProgram.length> signals;
  unroll<8>([&](auto i) WB_LAMBDA { signals[i] = x[i]; });
  unroll<kProgram.length>([&](auto i) WB_LAMBDA {
    constexpr auto kTerms = kProgram.sums[i];
    signals[8 + i] = signals[kTerms[0]] ^ signals[kTerms[1]];
    keep(signals[8 + i]);
  });
  Planes y;
  unroll<8>([&](auto i) WB_LAMBDA { y[i] = signals[Index<std::countr_zero(kProgram.rows[i])>()]; });
  return y;
}

// GF(2^8) as GF(((2^2)^2)^2). Every level has a normal basis (g, g + 1), so the conjugate of (a, b) is (b,
// a). As bytes of AES's field, g is 0xbc, 0x5c and 0xfe from the bottom up: the sparsest changes of basis.
template <class Half>
struct Pair {
  Half a, b;

  WB_INLINE Pair operator^(const Pair& other) const { return {a ^ other.a, b ^ other.b}; }
};
using Gf4 = Pair<Block>;
using Gf16 = Pair<Gf4>;

// Fixes the order of the steps, and hides that later sums of x were computed before.
template <class Half>
WB_INLINE void settle(Pair<Half>& x) {
  if constexpr (std::is_same_v<Half, Block>) {
    keep(x.a);
    keep(x.b);
  } else {
    settle(x.a);
    settle(x.b);
  }
}

WB_INLINE Gf4 operator*(Gf4 x, Gf4 y) {
  const Block shared = (x.a ^ x.b) & (y.a ^ y.b);
  Gf4 product{(x.a & y.a) ^ shared, (x.b & y.b) ^ shared};
  settle(product);
  return product;
}

// x y times the product of the basis elements of GF(2^4), which is the element (1, 0) of GF(2^2).
WB_INLINE Gf4 scaled_product(Gf4 x, Gf4 y) {
  const Block low = x.b & y.b;
  Gf4 product{low ^ ((x.a ^ x.b) & (y.a ^ y.b)), low ^ (x.a & y.a)};
  settle(product);
  return product;
}

WB_INLINE Gf16 operator*(const Gf16& x, const Gf16& y) {
  const Gf4 shared = scaled_product(x.a ^ x.b, y.a ^ y.b);
  Gf4 high = (x.a * y.a) ^ shared;
  settle(high);
  Gf4 low = (x.b * y.b) ^ shared;
  settle(low);
  return {high, low};
}

// The norm of (x, y): x y, plus a multiple of (x + y)^2. That square is linear in the bits, and since
// u | v = u v + u + v, two ORs in place of ANDs supply most of it.
WB_INLINE Gf16 norm(const Gf16& x, const Gf16& y) {
  const Gf4 xs = x.a ^ x.b, ys = y.a ^ y.b;
  const Block low = xs.b & ys.b;
  Gf4 shared{low ^ ((xs.a ^ xs.b) & (ys.a ^ ys.b)), low ^ (xs.a | ys.a)};
  Block rest = xs.b ^ ys.b;
  settle(shared);
  keep(rest);

  Gf4 second = (x.b * y.b) ^ shared;
  second.a ^= rest;
  settle(second);
  const Block middle = (x.a.a ^ x.a.b) | (y.a.a ^ y.a.b);
  Gf4 first = Gf4{(x.a.a & y.a.a) ^ middle, (x.a.b & y.a.b) ^ middle ^ x.b.a ^ y.b.a} ^ shared;
  settle(first);
  return {first, second};
}

// The four output bits as Boolean functions, factored. Swapping the halves of x swaps those of 1/x.
WB_INLINE Gf16 invert(const Gf16& x) {
  const Block common = (x.a.a & x.b.a) ^ (x.a.b | x.b.b);
  const auto half = [&](Gf4 far, Gf4 near) WB_LAMBDA {
    const Block gated = far.a & common;
    Gf4 bits{(far.a | far.b) ^ gated, gated | (far.b & (far.a | ~near.b))};
    settle(bits);
    return bits;
  };
  return {half(x.b, x.a), half(x.a, x.b)};
}

// 1/x is the conjugate over the norm.
template <BitMatrix kBefore, BitMatrix kAfter>
WB_INLINE Planes invert_between(const Planes& planes) {
  const Planes t = apply<kBefore>(planes);
  Gf16 x{{t[0], t[1]}, {t[2], t[3]}}, y{{t[4], t[5]}, {t[6], t[7]}};
  Gf16 inverse_norm = invert(norm(x, y));
  settle(y);
  const Gf16 a = y * inverse_norm;
  settle(x);
  settle(inverse_norm);
  const Gf16 b = x * inverse_norm;
  return apply<kAfter>({a.a.a, a.a.b, a.b.a, a.b.b, b.a.a, b.a.b, b.b.a, b.b.b});
}

// Changes of basis between AES's field and the tower; the last two include the S-box's linear map.
inline constexpr BitMatrix kToTower{0x63, 0xe1, 0xe7, 0x71, 0x61, 0x4f, 0x9b, 0x01};
inline constexpr BitMatrix kFromTower{0x80, 0x11, 0x17, 0xdb, 0x18, 0xed, 0x7d, 0x12};
inline constexpr BitMatrix kFromTowerThenAffine{0x1a, 0x13, 0xe9, 0x4f, 0x45, 0x28, 0x44, 0x41};
inline constexpr BitMatrix kUndoAffineThenToTower{0x50, 0x4b, 0x90, 0x53, 0x19, 0x73, 0xd0, 0xa4};

// SubBytes or its inverse, less the constant 0x63 that the first adds last and the second adds first.
template <Direction D>
WB_INLINE void substitute(Planes& x) {
  if constexpr (D == Direction::kEncrypt) {
    x = invert_between<kToTower, kFromTowerThenAffine>(x);
  } else {
    x = invert_between<kUndoAffineThenToTower, kFromTower>(x);
  }
}

WB_INLINE Planes times_two(const Planes& x) {
  return {x[7], x[0] ^ x[7], x[1], x[2] ^ x[7], x[3] ^ x[7], x[4], x[5], x[6]};
}

// `rows_below(plane, Index<n>())` moves row r + n of every column to row r.
// Row r becomes 2 (x[r] + x[r+1]) + x[r+1] + (x[r+2] + x[r+3]). The inverse first adds 4 (x[r] + x[r+2]).
template <Direction D>
WB_INLINE void mix_columns(Planes& x, auto rows_below) {
  Planes pairs;
  if constexpr (D == Direction::kDecrypt) {
    unroll<8>([&](auto b) WB_LAMBDA { pairs[b] = x[b] ^ rows_below(x[b], Index<2>()); });
    const Planes quadrupled = times_two(times_two(pairs));
    unroll<8>([&](auto b) WB_LAMBDA {
      x[b] ^= quadrupled[b];
      keep(x[b]);
    });
  }
  // The top plane goes first, since doubling feeds it back into four others.
  unroll<8>([&](auto step) WB_LAMBDA {
    constexpr size_t kPlane = (step + 7) % 8;
    const Block next = rows_below(x[kPlane], Index<1>());
    pairs[kPlane] = x[kPlane] ^ next;
    x[kPlane] = next ^ rows_below(pairs[kPlane], Index<2>());
    if constexpr (kPlane > 0 && kPlane < 7) x[kPlane] ^= pairs[kPlane - 1];
    if constexpr (0x1b >> kPlane & 1) x[kPlane] ^= pairs[7];
    keep(x[kPlane]);
  });
  x[7] ^= pairs[6];
}

}  // namespace wb::WB_BACKEND::bit_planes
