// The part of the vocabulary that NEON gives to both Arm backends, in 32-bit and in 64-bit code.
#pragma once

#include <arm_neon.h>

#include "backends/one_lane.hpp"

namespace wb::WB_BACKEND {

inline constexpr bool kIs64Bit = sizeof(void*) == 8;

// The same bits as one of arm_neon.h's types, or back. To Clang those are not generic vectors.
template <class To, class From>
WB_INLINE To cast(From from) {
  return reinterpret_cast<To>(from);
}

WB_INLINE uint8x16_t raw(Block block) { return cast<uint8x16_t>(block); }

template <class V>
WB_INLINE void keep(V& v) {
  asm volatile("" : "+w"(v));
}

// Byte i is byte `indices[i]` of the table, or zero if that index exceeds 15.
WB_INLINE Block look_up(Block table, Block indices) {
#ifdef __aarch64__
  return cast<Block>(vqtbl1q_u8(raw(table), raw(indices)));
#else
  Block found;
  asm("vtbl.8 %e0, {%e1, %f1}, %e2\n\tvtbl.8 %f0, {%e1, %f1}, %f2" : "=&w"(found) : "w"(table), "w"(indices));
  return found;
#endif
}

// Loads or stores, and moves p on. In 32-bit code that is one instruction, where an offset would take two.
template <class Byte>
WB_INLINE Block take(Byte*& p) {
  const Block block = cast<Block>(vld1q_u8(p));
  p += kBlockBytes;
  if constexpr (!kIs64Bit) asm("" : "+r"(p));
  return block;
}

WB_INLINE void put(uint8_t*& p, Block block) {
  vst1q_u8(p, raw(block));
  p += kBlockBytes;
  if constexpr (!kIs64Bit) asm("" : "+r"(p));
}

WB_INLINE Block reverse_bytes(Block block) {
#ifdef __aarch64__
  return shuffle_in_lanes<15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0>(block);
#else
  const uint8x16_t halves = vrev64q_u8(raw(block));
  return cast<Block>(vextq_u8(halves, halves, 8));
#endif
}

template <int Bytes>
WB_INLINE Block shift_left_bytes(Block block) {
  return cast<Block>(vextq_u8(raw(Block{}), raw(block), 16 - Bytes));
}

template <int Bytes>
WB_INLINE Block shift_right_bytes(Block block) {
  return cast<Block>(vextq_u8(raw(block), raw(Block{}), Bytes));
}

WB_INLINE Block multiply_low_words(Block a, Block b) {
  return cast<Block>(vmull_u32(vmovn_u64(cast<uint64x2_t>(a)), vmovn_u64(cast<uint64x2_t>(b))));
}

template <int Bits, class W>
WB_INLINE W rotate_left(W words) {
  if constexpr (Bits == 16) return cast<W>(vrev32q_u16(cast<uint16x8_t>(words)));
#ifdef __aarch64__
  if constexpr (Bits == 8)
    return shuffle_in_lanes<3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14>(words);
  if constexpr (Bits == 24)
    return shuffle_in_lanes<1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12>(words);
#endif
  const auto x = cast<uint32x4_t>(words);
  return cast<W>(vsriq_n_u32(vshlq_n_u32(x, Bits), x, 32 - Bits));
}

}  // namespace wb::WB_BACKEND
