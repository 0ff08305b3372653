// XTEA (Needham and Wheeler, 1997) with 64 Feistel rounds, on little-endian 32-bit words.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

template <Direction D = Direction::kEncrypt>
struct Xtea {
  static constexpr size_t kKeyBytes = 16;
  static constexpr size_t kRounds = 64;

  std::array<uint32_t, kRounds> keys;  // in the order of use

  void set_key(const uint8_t* key) {
    const auto k = load<std::array<uint32_t, 4>>(key);
    for (uint32_t i = 0; i < kRounds; ++i) {
      const uint32_t sum = (i + 1) / 2 * 0x9e3779b9;
      keys[D == Direction::kEncrypt ? i : kRounds - 1 - i] = sum + k[(i % 2 == 0 ? sum : sum >> 11) % 4];
    }
  }

  // On N blocks (a, b). W is a word, or a vector of them.
  template <class W, size_t N>
  WB_INLINE void rounds(std::array<W, N>& a, std::array<W, N>& b) const {
    const auto f = [](W v, uint32_t key) WB_LAMBDA { return ((v << 4 ^ v >> 5) + v) ^ key; };
    for (size_t round = 0; round < kRounds; round += 2) {
      if constexpr (D == Direction::kEncrypt) {
        unroll<N>([&](auto i) WB_LAMBDA { a[i] += f(b[i], keys[round]); });
        unroll<N>([&](auto i) WB_LAMBDA { b[i] += f(a[i], keys[round + 1]); });
      } else {
        unroll<N>([&](auto i) WB_LAMBDA { b[i] -= f(a[i], keys[round]); });
        unroll<N>([&](auto i) WB_LAMBDA { a[i] -= f(b[i], keys[round + 1]); });
      }
    }
  }

  [[nodiscard]] uint64_t operator()(uint64_t block) const {
    std::array a{static_cast<uint32_t>(block)}, b{static_cast<uint32_t>(block >> 32)};
    rounds(a, b);
    return a[0] | uint64_t{b[0]} << 32;
  }
};

// As in xex.hpp, with 8-byte blocks.
template <Direction D>
uint64_t xex(const Xtea<D>& xtea, uint64_t mask, const uint8_t* in, uint8_t* out, size_t bytes);

}  // namespace wb::WB_BACKEND
