// Operations that the compiler's generic vectors give to every backend.
//
// A Block is two 64-bit halves in memory order, so it reads as a little-endian 128-bit integer.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "mode.hpp"

// Vectors stay in registers only if the helpers around them vanish. Sanitizer builds want the reverse.
#ifdef WB_NO_FORCED_INLINE
#define WB_LAMBDA
#else
#define WB_LAMBDA __attribute__((always_inline))
#endif
#define WB_INLINE inline WB_LAMBDA

namespace wb::WB_BACKEND {

static_assert(std::endian::native == std::endian::little);

template <class Word, size_t Bytes>
struct VectorOf {
  typedef Word Type __attribute__((vector_size(Bytes)));  // GCC drops the attribute from an alias
};
template <class Word, size_t Bytes>
using Vector = typename VectorOf<Word, Bytes>::Type;

using Block = Vector<uint64_t, 16>;
inline constexpr size_t kBlockBytes = sizeof(Block);

template <size_t I>
using Index = std::integral_constant<size_t, I>;

template <class Indices>
struct Unrolled;

template <size_t... I>
struct Unrolled<std::index_sequence<I...>> {
  WB_INLINE void operator()([[maybe_unused]] auto&& step) const { (step(Index<I>()), ...); }
};

// `unroll<N>(step)` calls `step(Index<0>())` to `step(Index<N - 1>())`. It is an object to save a level of
// inlining, since GCC optimises the whole body again at each.
template <size_t N>
inline constexpr Unrolled<std::make_index_sequence<N>> unroll{};

struct NoWork {
  void operator()(auto /*step*/) const {}
};

template <class V = Block>
WB_INLINE V load(const void* source) {
  V v;
  std::memcpy(&v, source, sizeof v);
  return v;
}

template <class V>
WB_INLINE void store(void* destination, V v) {
  std::memcpy(destination, &v, sizeof v);
}

// The word in every element.
template <class V, class Word>
WB_INLINE V load_repeated(const Word& word) {
  return V{} + word;
}

// Neighbours in memory, which AArch64 moves in one instruction. As an array they would need adjacent
// registers.
template <class V>
struct VectorPair {
  V first, second;
};

template <class V>
WB_INLINE VectorPair<V> load_pair(const void* source) {
  return {load<V>(source), load<V>(static_cast<const uint8_t*>(source) + sizeof(V))};
}

template <class V>
WB_INLINE void store_pair(void* destination, V first, V second) {
  store(destination, first);
  store(static_cast<uint8_t*>(destination) + sizeof(V), second);
}

// Loads or stores, and moves p on.
template <class V = Block>
WB_INLINE V take(const uint8_t*& p) {
  return load<V>(std::exchange(p, p + sizeof(V)));
}

template <class V>
WB_INLINE void put(uint8_t*& p, V v) {
  store(std::exchange(p, p + sizeof(V)), v);
}

// The same bits, seen as a vector of `Word`.
template <class Word, class V>
WB_INLINE Vector<Word, sizeof(V)> as(V v) {
  return reinterpret_cast<Vector<Word, sizeof(V)>>(v);
}

template <class V>
WB_INLINE V add32(V a, V b) {
  return reinterpret_cast<V>(as<uint32_t>(a) + as<uint32_t>(b));
}

template <class Word>
WB_INLINE uint64_t add_product(uint64_t sum, Word a, Word b) {
  return sum + uint64_t{a} * b;
}

// Per 64 bits. Prefer these to the operators, which GCC turns into scalar code on 32-bit Arm.
template <class V>
WB_INLINE V shift_left(V v, auto bits) {
  return v << bits;
}

template <class V>
WB_INLINE V shift_right(V v, auto bits) {
  return v >> bits;
}

// Element i of the result is element I[i] of a followed by b.
template <size_t... I, class W>
WB_INLINE W shuffle(W a, W b) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, I...);
#else
  return __builtin_shuffle(a, b, W{I...});
#endif
}

template <size_t... Pattern, class W, size_t... I>
WB_INLINE W repeat_shuffle(W a, W b, std::index_sequence<I...>) {
  constexpr size_t kWords = sizeof...(Pattern);
  constexpr std::array<size_t, kWords> kFrom{Pattern...};
  return shuffle<(I / kWords * kWords + kFrom[I % kWords] % kWords +
                  kFrom[I % kWords] / kWords * sizeof...(I))...>(a, b);
}

// `shuffle` within each 128-bit lane. The pattern's length sets the word size: 2, 4, 8 or 16 words.
template <size_t... Pattern, class V>
WB_INLINE V shuffle_in_lanes(V a, V b = V{}) {
  constexpr size_t kWords = sizeof...(Pattern);
  using Narrow = std::conditional_t<kWords == 8, uint16_t, uint8_t>;
  using Word = std::conditional_t<kWords == 2, uint64_t, std::conditional_t<kWords == 4, uint32_t, Narrow>>;
  return reinterpret_cast<V>(repeat_shuffle<Pattern...>(
      as<Word>(a), as<Word>(b), std::make_index_sequence<sizeof(V) / sizeof(Word)>()));
}

template <class V>
WB_INLINE V swap_halves(V v) {
  return shuffle_in_lanes<2, 3, 0, 1>(v);
}

template <class V>
WB_INLINE Block lane(V v, size_t i) {
  return Block{v[2 * i], v[2 * i + 1]};
}

// Up to 8 bytes, by overlapping loads. The branches depend on the length alone.
WB_INLINE uint64_t load_short(const uint8_t* p, size_t bytes) {
  if (bytes >= 4) return load<uint32_t>(p) | uint64_t{load<uint32_t>(p + bytes - 4)} << 8 * (bytes - 4);
  if (bytes == 0) return 0;
  return p[0] | uint64_t{p[bytes / 2]} << 8 * (bytes / 2) | uint64_t{p[bytes - 1]} << 8 * (bytes - 1);
}

WB_INLINE void store_short(uint8_t* p, uint64_t value, size_t bytes) {
  if (bytes >= 4) {
    store(p, static_cast<uint32_t>(value));
    store(p + bytes - 4, static_cast<uint32_t>(value >> 8 * (bytes - 4)));
  } else if (bytes > 0) {
    p[0] = static_cast<uint8_t>(value);
    p[bytes / 2] = static_cast<uint8_t>(value >> 8 * (bytes / 2));
    p[bytes - 1] = static_cast<uint8_t>(value >> 8 * (bytes - 1));
  }
}

// For backends without masked loads and stores.
inline Block load_partial_block(const uint8_t* p, size_t bytes) {
  if (bytes <= 8) return Block{load_short(p, bytes), 0};
  return Block{load<uint64_t>(p), load_short(p + 8, bytes - 8)};
}

inline void store_partial_block(uint8_t* p, Block block, size_t bytes) {
  if (bytes <= 8) return store_short(p, block[0], bytes);
  store<uint64_t>(p, block[0]);
  store_short(p + 8, block[1], bytes - 8);
}

}  // namespace wb::WB_BACKEND
