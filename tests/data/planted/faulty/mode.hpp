#pragma once

#include <unistd.h>

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

enum class Fault {
  kNone,
  kOneTailLength,
  kInPlace,
  kMisaligned,
  kWritesPastTheEnd,
  kReadsPastTheEnd,
  kCrash,
  kCrashWhenTimed,
  kHang,
};

template <Fault F>
class Planted {
 public:
  void set_key(const KeySetup& setup) { key_ = *setup.key; }

  void encrypt(const Message& m) {
    for (size_t i = 0; i < m.bytes; ++i) m.out[i] = m.in[i] ^ key_;
    const bool wrong = (F == Fault::kOneTailLength && m.bytes == 777) ||
                       (F == Fault::kInPlace && m.in == m.out) ||
                       (F == Fault::kMisaligned && reinterpret_cast<uintptr_t>(m.in) % 2 == 1);
    if (wrong) m.out[m.bytes - 1] ^= 1;
    if (F == Fault::kWritesPastTheEnd) m.out[m.bytes] = 0;
    if (F == Fault::kReadsPastTheEnd)
      static_cast<void>(*static_cast<const volatile uint8_t*>(m.in + m.bytes));
    if (F == Fault::kCrash || (F == Fault::kCrashWhenTimed && ++calls_ > 200)) __builtin_trap();
    if (F == Fault::kHang) pause();
  }

  void decrypt(const Message& m) { encrypt(m); }

 private:
  uint8_t key_;
  size_t calls_;
};

// Costs 64 cycles a byte: each byte's XOR hides behind a chain of that many dependent additions.
class Chain {
 public:
  void set_key(const KeySetup& setup) { key_ = *setup.key; }

  void encrypt(const Message& m) {
    auto sum = sum_;
    for (size_t i = 0; i < m.bytes; ++i) {
      m.out[i] = m.in[i] ^ key_;
#ifdef __x86_64__
      asm volatile(".rept 64\n add %1, %0\n .endr" : "+&r"(sum) : "r"(m.in));
#else
      asm volatile(".rept 64\n add %0, %0, %1\n .endr" : "+&r"(sum) : "r"(m.in));
#endif
    }
    sum_ = sum;
  }

  void decrypt(const Message& m) { encrypt(m); }

 private:
  uint8_t key_;
  uintptr_t sum_;
};

}  // namespace wb::WB_BACKEND
