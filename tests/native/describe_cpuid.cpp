// Prints the core that fixture values describe. Arguments, in hex: XCR0, then leaf, EAX, EBX, ECX, EDX ...
#include <cstdlib>
#include <map>

#include "cpuid.hpp"

using namespace wb::runner;

int main(int argc, char** argv) {
  const auto hex = [&](int i) { return static_cast<uint32_t>(std::strtoul(argv[i], nullptr, 16)); };
  static std::map<uint32_t, CpuidLeaf> leaves;
  for (int i = 2; i + 4 < argc; i += 5) leaves[hex(i)] = {hex(i + 1), hex(i + 2), hex(i + 3), hex(i + 4)};
  describe(decode_cpuid([](uint32_t leaf) { return leaves[leaf]; }, hex(1)), 0).print();
}
