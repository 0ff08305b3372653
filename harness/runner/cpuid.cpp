#include "cpuid.hpp"

#include <array>
#include <bit>

namespace wb::runner {
namespace {

constexpr uint64_t kYmmState = 0x06;
constexpr uint64_t kZmmState = 0xe6;
constexpr uint32_t kExtended = 0x80000000;

std::string characters(std::initializer_list<uint32_t> registers) {
  std::string text;
  for (const uint32_t value : registers) {
    for (const char c : std::bit_cast<std::array<char, 4>>(value)) {
      if (c != '\0') text += c;
    }
  }
  return text;
}

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

}  // namespace

Core decode_cpuid(CpuidLeaf (*cpuid)(uint32_t leaf), uint64_t xcr0) {
  // Intel answers a leaf beyond its last with another leaf's values.
  const auto leaf = [&](uint32_t number) {
    return number <= cpuid(number & kExtended).eax ? cpuid(number) : CpuidLeaf{};
  };
  const CpuidLeaf vendor = leaf(0);
  const CpuidLeaf basic = leaf(1);
  const CpuidLeaf structured = leaf(7);

  Core core{"x86_64", "", {}, {}};
  for (uint32_t part = 2; part <= 4; ++part) {
    const CpuidLeaf brand = leaf(kExtended + part);
    core.brand += characters({brand.eax, brand.ebx, brand.ecx, brand.edx});
  }
  core.brand = trimmed(core.brand);

  const uint32_t family = basic.eax >> 8 & 15;
  const uint32_t model_high = family == 6 || family == 15 ? basic.eax >> 12 & 0xf0 : 0;
  core.identity.text("vendor", characters({vendor.ebx, vendor.edx, vendor.ecx}))
      .number("family", family + (family == 15 ? basic.eax >> 20 & 0xff : 0))
      .number("model", model_high | (basic.eax >> 4 & 15))
      .number("stepping", basic.eax & 15)
      .number("core_type", leaf(0x1a).eax >> 24)
      .number("l2_kib", leaf(kExtended + 6).ecx >> 16)
      .number("hypervisor", basic.ecx >> 31);

  const auto note = [&](const char* name, uint32_t bits, int bit, uint64_t state = 0) {
    if ((bits >> bit & 1) != 0 && (xcr0 & state) == state) core.features.emplace_back(name);
  };
  note("aes", basic.ecx, 25);
  note("pclmulqdq", basic.ecx, 1);
  note("bmi2", structured.ebx, 8);
  note("sha", structured.ebx, 29);
  note("avx", basic.ecx, 28, kYmmState);
  note("avx2", structured.ebx, 5, kYmmState);
  note("vaes", structured.ecx, 9, kYmmState);
  note("vpclmulqdq", structured.ecx, 10, kYmmState);
  note("avx512f", structured.ebx, 16, kZmmState);
  note("avx512bw", structured.ebx, 30, kZmmState);
  note("avx512vl", structured.ebx, 31, kZmmState);
  return core;
}

#ifdef __x86_64__
CpuidLeaf execute_cpuid(uint32_t leaf) {
  CpuidLeaf r{};
  asm volatile("cpuid" : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx) : "a"(leaf), "c"(0));
  return r;
}

uint64_t read_xcr0() {
  constexpr int kOsxsave = 27;
  if ((execute_cpuid(1).ecx >> kOsxsave & 1) == 0) return 0;
  uint32_t low = 0;
  uint32_t high = 0;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return uint64_t{high} << 32 | low;
}
#endif

}  // namespace wb::runner
