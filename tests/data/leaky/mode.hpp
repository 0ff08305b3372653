// With no `#pragma once`, to show that this file never stands in for the package's own mode.hpp.
#include "backends/backend.hpp"
#include "declassify.h"

namespace wb::WB_BACKEND {

enum class Leak { kNone, kKeyBranch, kTextBranch, kTable, kEarlyExit };

template <Leak L>
class Leaky {
 public:
  static size_t output_bytes(size_t bytes) { return bytes + kTagBytes; }

  void set_key(const KeySetup& setup) {
    std::memcpy(key_.data(), setup.key, key_.size());
    if (L == Leak::kKeyBranch && key_[5] % 2 == 0) dawdle();  // leak-key
  }

  void encrypt(const Message& m) {
    if (L == Leak::kTextBranch && m.in[m.bytes - 1] % 2 == 0) dawdle();  // leak-text
    if (L == Leak::kTable && m.bytes % 16 == 7) table_[m.in[0]] = 1;     // leak-table
    mask(m);
    std::memcpy(m.out + m.bytes, key_.data(), kTagBytes);
    m.out[m.bytes] ^= checksum(m.out, m.bytes);
  }

  wb_status decrypt(const Message& m) const {
    uint8_t difference = m.in[m.bytes] ^ key_[0] ^ checksum(m.in, m.bytes);
    for (size_t i = 1; i < kTagBytes; ++i) {
      difference |= m.in[m.bytes + i] ^ key_[i];
      if (L == Leak::kEarlyExit && difference != 0) break;  // leak-tag
    }
    if (wb_declassify(difference != 0)) return WB_NOT_AUTHENTIC;
    mask(m);
    return WB_OK;
  }

 private:
  static constexpr size_t kTagBytes = 64;

  void mask(const Message& m) const {
    for (size_t i = 0; i < m.bytes; ++i) m.out[i] = m.in[i] ^ key_[0];
  }

  static uint8_t checksum(const uint8_t* text, size_t bytes) {
    uint8_t sum = 0;
    for (size_t i = 0; i < bytes; ++i) sum ^= text[i];
    return sum;
  }

  static void dawdle() {
    for (int i = 0; i < 100; ++i) asm volatile("" : "+r"(i));
  }

  std::array<uint8_t, kTagBytes> key_;
  volatile uint8_t table_[256];
};

}  // namespace wb::WB_BACKEND
