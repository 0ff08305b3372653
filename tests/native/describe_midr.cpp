// Prints the Arm core that fixtures describe. Arguments: 32 or 64, a root for /proc and /sys, the CPU, HWCAP.
#include <cstdlib>

#include "midr.hpp"

using namespace wb::runner;

int main(int /*argc*/, char** argv) {
  const auto number = [&](int i) { return std::strtoul(argv[i], nullptr, 0); };
  const ArmState state = number(1) == 64 ? ArmState::kAarch64 : ArmState::kAarch32;
  const auto cpu = static_cast<int>(number(3));
  describe(decode_arm(state, SystemFiles(argv[2]), cpu, number(4)), cpu).print();
}
