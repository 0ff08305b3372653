// ChaCha's rounds in two layouts. Long runs keep one state word of many blocks in each vector. Tails keep one
// row of a block in each lane, which wastes less when few blocks are wanted.
#pragma once

#include "primitives/chacha.hpp"
#include "primitives/integer_lanes.hpp"

namespace wb::WB_BACKEND::chacha {

using Words = Vector<uint32_t, sizeof(Simd)>;
using Row = Vector<uint32_t, 16>;
using Rows = std::array<Words, 4>;  // one block per lane

inline constexpr size_t kSimdLanes = sizeof(Simd) / 16;
inline constexpr size_t kRowsBytes = sizeof(Rows);
inline constexpr std::array kRotations{16, 12, 8, 7};
inline constexpr Row kSigma{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};  // "expand 32-byte k"

// N quarter rounds in step; `at(i, r)` is row r of the ith.
template <size_t N>
WB_INLINE void quarter_rounds(auto&& at) {
  unroll<4>([&](auto step) WB_LAMBDA {
    constexpr size_t kSum = step % 2 == 0 ? 0 : 2;
    constexpr size_t kRotated = 3 - kSum;
    unroll<N>([&](auto i) WB_LAMBDA {
      at(i, kSum) += at(i, kSum + 1);
      auto rotated = rotate_words<kRotations[step]>(at(i, kRotated) ^ at(i, kSum));
      // Otherwise the compiler reorders the steps, and spills more.
      if constexpr (sizeof rotated >= 16) {
        keep(rotated);
      } else {
        keep_scalar(rotated);
      }
      at(i, kRotated) = rotated;
    });
  });
}

// Where quarter round i crosses a row, in a column round or, with `slant` 1, a diagonal one. A state has 16
// words and 4 quarter rounds. Row 1 is computed last and needed first, so they go in the order of its words.
constexpr size_t word_of(size_t i, size_t row, size_t slant) {
  return i / 4 * 16 + 4 * row + (i + slant * (row + 3)) % 4;
}

// W is a word or a vector.
template <size_t Slant, size_t InStep, class W, size_t N>
WB_INLINE void round_of_words(std::array<W, N>& x) {
  unroll<N / 4 / InStep>([&](auto group) WB_LAMBDA {
    quarter_rounds<InStep>([&](size_t i, size_t row)
                               WB_LAMBDA -> W& { return x[word_of(group * InStep + i, row, Slant)]; });
  });
}

// Row 1 stays, while the other three move to line up the diagonals.
template <class W, size_t N>
WB_INLINE void permute_rows(int rounds, std::array<std::array<W, 4>, N>& x) {
  const auto at = [&](size_t i, size_t row) WB_LAMBDA -> W& { return x[i][row]; };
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

// XORs vectors of key stream, in any order, into a message that may end before they do.
class StreamSink {
 public:
  WB_INLINE StreamSink(const uint8_t* in, uint8_t* out, size_t bytes) : in_(in), out_(out), bytes_(bytes) {}

  WB_INLINE void put(size_t offset, Simd stream) {
    keep(stream);  // else GCC moves its computation into both branches
    if (offset + sizeof(Simd) <= bytes_) [[likely]] {
      store(out_ + offset, load<Simd>(in_ + offset) ^ stream);
    } else if (offset < bytes_) {
      partial_ = stream;
    }
  }

  // After every vector below `end`.
  WB_INLINE void finish(size_t end) const {
    if (const size_t rest = bytes_ % sizeof(Simd); rest > 0 && bytes_ < end) {
      store_partial(out_ + bytes_ - rest, load_partial<Simd>(in_ + bytes_ - rest, rest) ^ partial_, rest);
    }
  }

 private:
  const uint8_t* in_;
  uint8_t* out_;
  size_t bytes_;
  Simd partial_{};
};

using State = std::array<Row, 4>;

WB_INLINE State state_of(const ChaChaKey& key, Block last_row) {
  return {kSigma, as<uint32_t>(key[0]), as<uint32_t>(key[1]), as<uint32_t>(last_row)};
}

// The state in every lane, with the counters of set `set`.
WB_INLINE Rows spread_rows(const State& state, size_t set) {
  Rows rows;
  unroll<4>([&](auto r) WB_LAMBDA { rows[r] = as<uint32_t>(broadcast<Simd>(as<uint64_t>(state[r]))); });
  const Simd counts = lane_numbers<Simd>() + broadcast<Simd>(Block{set * kSimdLanes, 0});
  rows[3] = as<uint32_t>(as<uint64_t>(rows[3]) + counts);
  return rows;
}

template <size_t Sets>
WB_INLINE void xor_by_rows(int rounds, const State& state, const uint8_t* in, uint8_t* out, size_t bytes) {
  std::array<Rows, Sets> x;
  unroll<Sets>([&](auto set) WB_LAMBDA { x[set] = spread_rows(state, set); });
  permute_rows(rounds, x);
  StreamSink sink(in, out, bytes);
  unroll<Sets>([&](auto set) WB_LAMBDA {
    const Rows initial = spread_rows(state, set);
    unroll<4>([&](auto r) WB_LAMBDA { x[set][r] += initial[r]; });
    const auto stream = serialise(x[set]);
    unroll<4>([&](auto i) WB_LAMBDA { sink.put(set * kRowsBytes + i * sizeof(Simd), stream[i]); });
  });
  sink.finish(Sets * kRowsBytes);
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
