// Poly1305 on long messages, with a table of key powers that is computed once per key.
#pragma once

#include "primitives/poly1305.hpp"

namespace wb::WB_BACKEND {

class BulkPoly1305 {
 public:
  using State = Poly1305::State;

  void set_key(const uint8_t* key) {
    serial_.set_key(key);
    tabulate(Poly1305::clamp(key));
  }

  [[nodiscard]] const Poly1305& serial() const { return serial_; }

  // A partial last block ends the message.
  [[nodiscard]] WB_INLINE State absorb(State h, const uint8_t* data, size_t bytes) const {
    const size_t whole = bytes < kLeastBytes ? 0 : bytes - bytes % kBlockBytes;
    if (whole > 0) h = absorb_blocks(h, data, whole);
    return serial_.absorb(h, data + whole, bytes - whole);
  }

 private:
  static constexpr size_t kLeastBytes = 64;  // below this, one block at a time is faster
  static constexpr size_t kChunkBytes = 512;
  static constexpr size_t kChunkBlocks = kChunkBytes / kBlockBytes;
  static constexpr size_t kLimbs = 5;
  using Limbs = std::array<uint32_t, kLimbs>;  // in radix 2^26

  // The kernel. `bytes` is a non-zero multiple of 16.
  void tabulate(Uint128 r);
  [[nodiscard]] State absorb_blocks(State h, const uint8_t* data, size_t bytes) const;

  // [limb][w % 2][w / 2] is a limb of the weight of a chunk's 32-bit word w. A vector's worth of zeros follows.
  alignas(Simd) std::array<std::array<std::array<uint64_t, (kChunkBytes + sizeof(Simd)) / 8>, 2>, kLimbs> weights_;
  std::array<Limbs, kChunkBlocks> powers_;   // r^(i + 1)
  std::array<Limbs, kChunkBlocks> padding_;  // 2^128 (r + ... + r^(i + 1))
  Poly1305 serial_;
};

}  // namespace wb::WB_BACKEND
