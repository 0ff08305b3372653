// The two ECB layers of EME and EME2. Lengths are multiples of 16; L is the table of L, 2L, 4L ...
#pragma once

#include "primitives/aes.hpp"
#include "primitives/cipher_pass.hpp"
#include "primitives/doubling.hpp"

namespace wb::WB_BACKEND {

// A mixing mask is doubled no more often than it has bits.
inline constexpr size_t kEmeRunBytes = 128 * kBlockBytes;

inline void tabulate_doublings(Block first, uint8_t* table, size_t bytes) {
  DoublingMasks masks(first);
  for_each_piece(0, bytes, [&](auto piece) WB_LAMBDA {
    piece.write(table, masks[piece.slot % kInFlight]);
    masks.advance(piece.slot % kInFlight);
  });
}

// out[i] = f(in[i] ^ L[i]). Returns the sum of the outputs.
template <class Cipher>
Block eme_first_layer(const Cipher& f, const uint8_t* L, const uint8_t* in, uint8_t* out, size_t bytes) {
  Vec sum{};
  cipher_pass(
      f, bytes, [&](auto piece) WB_LAMBDA { return piece.read(in) ^ piece.read(L); },
      [&](auto piece, Vec PPP) WB_LAMBDA {
        piece.write(out, PPP);
        sum ^= piece.clip(PPP);
      });
  return fold_lanes(sum);
}

// data[i] = f(data[i] ^ 2^i M) ^ L[i]. Returns the sum of f's inputs.
template <class Cipher>
Block eme_second_layer(const Cipher& f, const uint8_t* L, Block M, uint8_t* data, size_t bytes) {
  DoublingMasks masks(M);
  Vec sum{};
  cipher_pass(
      f, bytes,
      [&](auto piece) WB_LAMBDA {
        const Vec CCC = piece.read(data) ^ masks[piece.slot];
        masks.advance(piece.slot);
        sum ^= piece.clip(CCC);
        return CCC;
      },
      [&](auto piece, Vec CC) WB_LAMBDA { piece.write(data, CC ^ piece.read(L)); });
  return fold_lanes(sum);
}

// All that follows the mask M_1. The first block's input to f is `rest` plus those of all the others.
// It also goes through the layer like any other block, which keeps the vectors aligned, and is then redone.
template <class Cipher>
WB_INLINE void eme_mix_and_finish(const Cipher& f, const uint8_t* L, Block M_1, Block rest, uint8_t* data,
                                  size_t bytes) {
  Block CCC_1 = rest ^ load(data) ^ M_1;  // cancels the first block's own term in the sum
  Block M = M_1;
  for (size_t start = 0; start < bytes; start += kEmeRunBytes) {
    const size_t end = std::min(start + kEmeRunBytes, bytes);
    const Block this_mask = M;
    if (end < bytes) {  // a run ahead, so that the layer hides its latency
      const Block MP = load(data + end) ^ M_1;
      M = MP ^ f(MP);
    }
    CCC_1 ^= eme_second_layer(f, L + start, this_mask, data + start, end - start);
  }
  store(data, f(CCC_1) ^ load(L));
}

}  // namespace wb::WB_BACKEND
