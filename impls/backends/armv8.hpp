// AArch64 with the cryptography extensions: Graviton.
//
// AESE adds its key first and AESMC is an instruction apart, so a cipher needs one XOR, at its end. Cores
// fuse the two only when they are adjacent and write one register; each pair is therefore one assembly
// statement.
#pragma once

#include "backends/arm.hpp"

namespace wb::WB_BACKEND {

inline constexpr bool kHasClmul = true;

template <int I, int J>
WB_INLINE Block clmul(Block a, Block b) {
  // In assembly, because GCC moves the intrinsics' 64-bit operands through other registers.
  Block product;
  if constexpr (I != J) {
    product = clmul<I, I>(a, swap_halves(b));
  } else if constexpr (I == 0) {
    asm("pmull %0.1q, %1.1d, %2.1d" : "=w"(product) : "w"(a), "w"(b));
  } else {
    asm("pmull2 %0.1q, %1.2d, %2.2d" : "=w"(product) : "w"(a), "w"(b));
  }
  return product;
}

using RoundKey = Block;

WB_INLINE RoundKey prepare_round_key(Block key) { return key; }

// MixColumns(ShiftRows(SubBytes(x ^ key))), or the inverse of each step.
template <Direction D>
WB_INLINE Block aes_round(Block x, Block key) {
  if constexpr (D == Direction::kEncrypt) {
    asm("aese %0.16b, %1.16b\n\taesmc %0.16b, %0.16b" : "+w"(x) : "w"(key));
  } else {
    asm("aesd %0.16b, %1.16b\n\taesimc %0.16b, %0.16b" : "+w"(x) : "w"(key));
  }
  return x;
}

template <Direction D>
WB_INLINE Block aes_last_round(Block x, Block key) {
  return cast<Block>(D == Direction::kEncrypt ? vaeseq_u8(raw(x), raw(key)) : vaesdq_u8(raw(x), raw(key)));
}

// ShiftRows leaves equal columns as they are.
WB_INLINE Block sub_equal_columns(Block x) { return aes_last_round<Direction::kEncrypt>(x, Block{}); }

WB_INLINE Block inverse_mix_columns(Block x) { return cast<Block>(vaesimcq_u8(raw(x))); }

template <Direction D, size_t Rounds, size_t N>
WB_INLINE void aes_cipher(const RoundKey* keys, std::array<Block, N>& x, auto&& between) {
  unroll<Rounds - 1>([&](auto round) WB_LAMBDA {
    const Block key = keys[round];
    unroll<N>([&](auto i) WB_LAMBDA {
      x[i] = aes_round<D>(x[i], key);
      // Left alone, the compiler may finish one block before it starts the next.
      if constexpr (N > 1) keep(x[i]);
    });
    between(round);
  });
  unroll<N>([&](auto i) WB_LAMBDA { x[i] = aes_last_round<D>(x[i], keys[Rounds - 1]) ^ keys[Rounds]; });
}

template <size_t Rounds, size_t N>
WB_INLINE void aes_full_rounds(std::array<Block, N>& x, auto&& key_of) {
  unroll<Rounds>([&](auto round) WB_LAMBDA {
    unroll<N>([&](auto i) WB_LAMBDA {
      x[i] = aes_round<Direction::kEncrypt>(x[i], key_of(round, i));
      if constexpr (N > 1) keep(x[i]);
    });
  });
  unroll<N>([&](auto i) WB_LAMBDA { x[i] ^= key_of(Index<Rounds>(), i); });
}

}  // namespace wb::WB_BACKEND
