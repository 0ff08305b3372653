// Hints to the compiler, mostly on what goes in which order, and in registers or in memory. None emits an
// instruction.
#pragma once

#include WB_BACKEND_HEADER

namespace wb::WB_BACKEND {

// `keep`, within an expression. In `kept(a ^ b) ^ late`, only one XOR waits for `late`.
template <class V>
WB_INLINE V kept(V v) {
  keep(v);
  return v;
}

WB_INLINE void assume(bool condition) {
  if (!condition) __builtin_unreachable();
}

// Makes the compiler load afresh what it has loaded or stored so far, instead of keeping or spilling it.
WB_INLINE void forget_memory() { asm volatile("" : : : "memory"); }

// The same, and puts a local object in memory.
WB_INLINE void in_memory(const auto& object) { asm volatile("" : : "r"(&object) : "memory"); }

// `keep` for scalar code, which Clang would vectorise, and GCC, tuned for Zen, would spill to vector
// registers.
WB_INLINE void keep_scalar(uint32_t& word) {
  asm volatile("" : "+r"(word));
#ifdef __x86_64__
  asm volatile(""
               :
               :
               : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
                 "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
#endif
#ifdef __AVX512F__
  asm volatile(""
               :
               :
               : "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",
                 "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31");
#endif
}

}  // namespace wb::WB_BACKEND
