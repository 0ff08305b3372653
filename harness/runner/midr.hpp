// Arm identification. The main ID register traps in user space, so its value is taken from the kernel's
// files.
#pragma once

#include <cstdint>

#include "core.hpp"
#include "host.hpp"

namespace wb::runner {

// That of this program, which sets the meaning of HWCAP's bits. A 64-bit core may run either.
enum class ArmState : uint8_t { kAarch32, kAarch64 };

// The identity is empty if the files do not give it, as under QEMU.
Core decode_arm(ArmState state, const SystemFiles& files, int cpu, uint64_t hwcap);

}  // namespace wb::runner
