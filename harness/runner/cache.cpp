#include "cache.hpp"

#include <vector>

namespace wb::runner {

#if defined(__x86_64__) || defined(__aarch64__)

void evict(std::span<const uint8_t> bytes) {
  constexpr uintptr_t kLineBytes = 64;
  const auto start = reinterpret_cast<uintptr_t>(bytes.data());
  for (uintptr_t line = start / kLineBytes * kLineBytes; line < start + bytes.size(); line += kLineBytes) {
#ifdef __x86_64__
    asm volatile("clflush (%0)" : : "r"(line) : "memory");
#else
    asm volatile("dc civac, %0" : : "r"(line) : "memory");
#endif
  }
#ifdef __x86_64__
  asm volatile("mfence" : : : "memory");
#else
  asm volatile("dsb sy" : : : "memory");
#endif
}

#else

// 32-bit Arm lets only the kernel flush a line, so crowd them out. Its caches hold 4 MiB at most.
void evict(std::span<const uint8_t> /*bytes*/) {
  constexpr size_t kLineBytes = 32;
  static const std::vector<uint8_t> crowd(size_t{16} << 20, 1);
  const volatile uint8_t* lines = crowd.data();
  for (size_t i = 0; i < crowd.size(); i += kLineBytes) static_cast<void>(lines[i]);
}

#endif

}  // namespace wb::runner
