// x86 identification. Decoding is apart from the instructions, so that it can be tested on any core's values.
#pragma once

#include <cstdint>

#include "core.hpp"

namespace wb::runner {

struct CpuidLeaf {
  uint32_t eax, ebx, ecx, edx;
};

// `cpuid` gives subleaf 0. `xcr0` says which registers the operating system saves.
Core decode_cpuid(CpuidLeaf (*cpuid)(uint32_t leaf), uint64_t xcr0);

#ifdef __x86_64__
CpuidLeaf execute_cpuid(uint32_t leaf);
uint64_t read_xcr0();  // zero where XGETBV would trap
#endif

}  // namespace wb::runner
