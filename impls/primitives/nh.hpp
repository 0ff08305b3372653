// NH as Adiantum uses it: four passes over 32-bit words with stride 2, on chunks of up to 1024 bytes.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

class Nh {
 public:
  static constexpr size_t kPasses = 4;
  static constexpr size_t kChunkBytes = 1024;
  static constexpr size_t kKeyBytes = kChunkBytes + 16 * (kPasses - 1);
  using Digest = std::array<uint64_t, kPasses>;

  void set_key(const uint8_t* key);

  // At most one chunk, which is padded with zeros to a multiple of 16 bytes.
  [[nodiscard]] Digest hash(const uint8_t* data, size_t bytes) const;

 private:
  // The first and the second 8 bytes of each 16-byte unit in two vectors: word i of `left` is multiplied
  // by word i of `right`. With the key stored so for each pass, the message is shuffled once, not per pass.
  struct Factors {
    Simd left, right;

    static WB_INLINE Factors of(Simd a, Simd b) {
      return {shuffle_in_lanes<0, 2>(a, b), shuffle_in_lanes<1, 3>(a, b)};
    }
  };

  std::array<std::array<Factors, kPasses>, kChunkBytes / sizeof(Factors)> key_;
};

}  // namespace wb::WB_BACKEND
