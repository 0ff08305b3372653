// ChaCha's two layouts. Long runs keep one state word of many blocks in each vector, and need no shuffle
// until the end. Tails keep one row of a block in each lane, which wastes less when few blocks are wanted.
#pragma once

#include "primitives/chacha.hpp"
#include "primitives/integer_lanes.hpp"

namespace wb::WB_BACKEND::chacha {

using Words = Vector<uint32_t, sizeof(Simd)>;
using Row = Vector<uint32_t, 16>;
using Rows = std::array<Words, 4>;  // one block per lane

inline constexpr size_t kSimdLanes = sizeof(Simd) / 16;
inline constexpr size_t kRowsBytes = sizeof(Rows);
inline constexpr Row kSigma{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};  // "expand 32-byte k"

// N quarter rounds in step; `at(i, r)` is row r of the ith.
template <size_t N>
WB_INLINE void quarter_rounds(auto&& at) {
  constexpr std::array kRotations{16, 12, 8, 7};
  unroll<4>([&](auto step) WB_LAMBDA {
    constexpr size_t kSum = step % 2 == 0 ? 0 : 2;
    constexpr size_t kRotated = 3 - kSum;
    unroll<N>([&](auto i) WB_LAMBDA {
      at(i, kSum) += at(i, kSum + 1);
      at(i, kRotated) = rotate_words<kRotations[step]>(at(i, kRotated) ^ at(i, kSum));
      // Otherwise the compiler reorders the steps, and spills more.
      if constexpr (sizeof(at(i, 0)) >= 16) keep(at(i, kRotated));
    });
  });
}

// The rounds of states of 16 words each, with `InStep` quarter rounds in step. W is a word or a vector.
template <size_t InStep, class W, size_t N>
WB_INLINE void permute_words(int rounds, std::array<W, N>& x) {
  for (; rounds > 0; rounds -= 2) {
    unroll<2>([&](auto slant) WB_LAMBDA {
      unroll<N / 4 / InStep>([&](auto group) WB_LAMBDA {
        quarter_rounds<InStep>([&](size_t i, size_t row) WB_LAMBDA -> W& {
          const size_t column = group * InStep + i;
          return x[column / 4 * 16 + 4 * row + (column + slant * row) % 4];
        });
      });
    });
  }
}

// Row 1 is computed last and needed first, so the other three move to line up the diagonals.
template <size_t N>
WB_INLINE void permute_rows(int rounds, std::array<Rows, N>& x) {
  const auto at = [&](size_t i, size_t row) WB_LAMBDA -> Words& { return x[i][row]; };
  const auto turn = [&](size_t right, size_t left) WB_LAMBDA {
    unroll<N>([&](auto i) WB_LAMBDA {
      x[i][right] = shuffle_in_lanes<3, 0, 1, 2>(x[i][right]);
      x[i][3] = swap_halves(x[i][3]);
      x[i][left] = shuffle_in_lanes<1, 2, 3, 0>(x[i][left]);
    });
  };
  for (; rounds > 0; rounds -= 2) {
    quarter_rounds<N>(at);
    turn(0, 2);
    quarter_rounds<N>(at);
    turn(2, 0);
  }
}

// Reorders rows into consecutive bytes of key stream.
template <class W>
WB_INLINE std::array<Simd, 4> serialise(const std::array<W, 4>& rows) {
  const auto a = as<uint64_t>(rows[0]), b = as<uint64_t>(rows[1]);
  const auto c = as<uint64_t>(rows[2]), d = as<uint64_t>(rows[3]);
  if constexpr (sizeof(W) == 16) {
    return {a, b, c, d};
  } else if constexpr (sizeof(W) == 32) {
    return {shuffle<0, 1, 4, 5>(a, b), shuffle<0, 1, 4, 5>(c, d), shuffle<2, 3, 6, 7>(a, b),
            shuffle<2, 3, 6, 7>(c, d)};
  } else {
    const auto even = [](auto x, auto y) WB_LAMBDA { return shuffle<0, 1, 4, 5, 8, 9, 12, 13>(x, y); };
    const auto odd = [](auto x, auto y) WB_LAMBDA { return shuffle<2, 3, 6, 7, 10, 11, 14, 15>(x, y); };
    return {even(even(a, b), even(c, d)), even(odd(a, b), odd(c, d)), odd(even(a, b), even(c, d)),
            odd(odd(a, b), odd(c, d))};
  }
}

[[gnu::noinline]] inline void xor_last_bytes(std::array<Simd, 4> stream, const uint8_t* in, uint8_t* out,
                                             size_t bytes) {
  for (size_t i = 0; i < 4; ++i) store_within(out, bytes, i, load_within<Simd>(in, bytes, i) ^ stream[i]);
}

// XORs set `set` of rows into a buffer that may end before it does.
WB_INLINE void xor_rows(const Rows& rows, size_t set, const uint8_t* in, uint8_t* out, size_t bytes) {
  const auto stream = serialise(rows);
  if ((set + 1) * kRowsBytes <= bytes) {
    unroll<4>([&](auto i) WB_LAMBDA {
      const size_t offset = set * kRowsBytes + i * sizeof(Simd);
      store(out + offset, load<Simd>(in + offset) ^ stream[i]);
    });
  } else if (const size_t offset = set * kRowsBytes; offset < bytes) {
    xor_last_bytes(stream, in + offset, out + offset, bytes - offset);
  }
}

using State = std::array<Row, 4>;

// The state in every lane, with the counters of set `set`.
WB_INLINE Rows spread_rows(const State& state, size_t set) {
  Rows rows;
  unroll<4>([&](auto r) WB_LAMBDA { rows[r] = as<uint32_t>(broadcast<Simd>(as<uint64_t>(state[r]))); });
  const Simd counts = lane_numbers<Simd>() + broadcast<Simd>(Block{set * kSimdLanes, 0});
  rows[3] = as<uint32_t>(as<uint64_t>(rows[3]) + counts);
  return rows;
}

template <size_t Sets>
void xor_by_rows(int rounds, const State& state, const uint8_t* in, uint8_t* out, size_t bytes) {
  std::array<Rows, Sets> x;
  unroll<Sets>([&](auto set) WB_LAMBDA { x[set] = spread_rows(state, set); });
  permute_rows(rounds, x);
  unroll<Sets>([&](auto set) WB_LAMBDA {
    const Rows initial = spread_rows(state, set);
    unroll<4>([&](auto r) WB_LAMBDA { x[set][r] += initial[r]; });
    xor_rows(x[set], set, in, out, bytes);
  });
}

// Four sets for each state. The counter is a multiple of their blocks, so adding to its low word cannot
// carry.
template <size_t States>
void xor_by_words(int rounds, const State& state, const uint8_t* in, uint8_t* out, size_t bytes) {
  // Word j of lane l becomes block l of set j.
  Words counts;
  unroll<4 * kSimdLanes>([&](auto i) WB_LAMBDA { counts[i()] = i % 4 * kSimdLanes + i / 4; });
  const auto initial = [&](uint32_t i) WB_LAMBDA {
    const uint32_t word = i % 16, blocks_before = i / 16 * 4 * kSimdLanes;
    return (word == 12 ? counts + blocks_before : Words{}) + state[word / 4][word % 4];
  };

  std::array<Words, 16 * States> x;
  unroll<x.size()>([&](auto i) WB_LAMBDA { x[i] = initial(i); });
  // Where the states fill the registers, two quarter rounds run in step, and the core finds the other
  // overlap.
  constexpr bool kCrowded = sizeof(Simd) == 32 || (sizeof(Simd) == 16 && States > 1);
  permute_words<kCrowded ? 2 : 4 * States>(rounds, x);

  unroll<States>([&](auto s) WB_LAMBDA {
    std::array<Rows, 4> transposed;
    unroll<4>([&](auto row) WB_LAMBDA {
      const auto word = [&](size_t i)
                            WB_LAMBDA { return x[16 * s + 4 * row + i] + initial(16 * s + 4 * row + i); };
      transposed[row] = transpose_words(word(0), word(1), word(2), word(3));
    });
    unroll<4>([&](auto set) WB_LAMBDA {
      const Rows rows{transposed[0][set], transposed[1][set], transposed[2][set], transposed[3][set]};
      xor_rows(rows, 4 * s + set, in, out, bytes);
    });
  });
}

// Up to two sets.
WB_INLINE void xor_tail(int rounds, const State& state, const uint8_t* in, uint8_t* out, size_t bytes) {
  if (bytes > kRowsBytes) {
    xor_by_rows<2>(rounds, state, in, out, bytes);
  } else if (bytes > 0) {
    xor_by_rows<1>(rounds, state, in, out, bytes);
  }
}

}  // namespace wb::WB_BACKEND::chacha
