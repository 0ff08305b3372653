// The loop of an ECB-like layer: every block goes through the cipher, and none waits for another.
//
// A Cipher is called on an array of vectors, as Aes is.
#pragma once

#include <algorithm>

#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {

// Where one vector of a pass lies, in any buffer that is laid out like the message.
struct WholePiece {
  size_t offset;
  size_t slot;  // within its batch of kInFlight

  [[nodiscard]] WB_INLINE Vec read(const uint8_t* data) const { return load<Vec>(data + offset); }
  WB_INLINE void write(uint8_t* data, Vec v) const { store(data + offset, v); }
  static WB_INLINE Vec clip(Vec v) { return v; }
};

// The same for a last vector that the message does not fill. `clip` clears the lanes past its end.
struct ShortPiece {
  size_t offset, slot, bytes;

  [[nodiscard]] WB_INLINE Vec read(const uint8_t* data) const {
    return load_partial<Vec>(data + offset, bytes);
  }
  WB_INLINE void write(uint8_t* data, Vec v) const { store_partial(data + offset, v, bytes); }
  [[nodiscard]] WB_INLINE Vec clip(Vec v) const { return v & leading_bytes_mask(bytes); }
};

// Calls `work(piece)` on the whole blocks from offset `from` to `to`. Slots count from 0.
WB_INLINE void for_each_piece(size_t from, size_t to, auto work) {
  size_t slot = 0;
  for (; to - from >= sizeof(Vec); from += sizeof(Vec)) work(WholePiece{from, slot++});
  if constexpr (kLanes > 1) {
    if (from < to) work(ShortPiece{from, slot, kLanes == 2 ? kBlockBytes : to - from});
  }
}

// Calls `after(piece, cipher(before(piece)))` over `bytes` bytes of whole blocks. Each of the two sees the
// pieces in order, but `before` runs up to a batch ahead.
template <class Cipher>
WB_INLINE void cipher_pass(const Cipher& cipher, size_t bytes, auto before, auto after) {
  constexpr size_t kBatchBytes = kInFlight * sizeof(Vec);
  size_t done = 0;
  for (; bytes - done >= kBatchBytes; done += kBatchBytes) {
    std::array<Vec, kInFlight> x;
    unroll<kInFlight>([&](auto i) WB_LAMBDA { x[i] = before(WholePiece{done + i * sizeof(Vec), i}); });
    cipher(x);
    unroll<kInFlight>([&](auto i) WB_LAMBDA { after(WholePiece{done + i * sizeof(Vec), i}, x[i]); });
  }
  if (done == bytes) return;

  std::array<Vec, kInFlight> tail;
  unroll<kInFlight>([&](auto i) WB_LAMBDA { tail[i] = Vec{}; });
  for_each_piece(done, bytes, [&](auto piece) WB_LAMBDA { tail[piece.slot] = before(piece); });
  with_batch_for<kInFlight>(bytes - done, [&](auto n) WB_LAMBDA {
    std::array<Vec, n> x;
    unroll<n>([&](auto i) WB_LAMBDA { x[i] = tail[i]; });
    cipher(x);
    unroll<n>([&](auto i) WB_LAMBDA { tail[i] = x[i]; });
  });
  for_each_piece(done, bytes, [&](auto piece) WB_LAMBDA { after(piece, tail[piece.slot]); });
}

// For a few stray blocks, such as the tweaks of a batch. They go one to a vector, since a wide load would
// stall on the narrow stores that have just written them.
template <class Cipher>
void cipher_each(const Cipher& cipher, Block* blocks, size_t count) {
  for (size_t done = 0; done < count; done += kInFlight) {
    const size_t left = count - done;
    with_batch_for<kInFlight, Block>(left * kBlockBytes, [&](auto n) WB_LAMBDA {
      std::array<Block, n> x;
      unroll<n>([&](auto i) WB_LAMBDA { x[i] = i < left ? blocks[done + i] : Block{}; });
      cipher(x);
      unroll<n>([&](auto i) WB_LAMBDA {
        if (i < left) blocks[done + i] = x[i];
      });
    });
  }
}

}  // namespace wb::WB_BACKEND
