// Four blocks per instruction, with masked tails and 32 registers: Ice Lake, Sapphire Rapids, Zen 4 and 5.
#pragma once

#include "backends/vectors.hpp"

namespace wb::WB_BACKEND {

using Vec = Vector<uint64_t, 64>;
using Simd = Vector<uint64_t, 64>;

}  // namespace wb::WB_BACKEND

#include "backends/x86.hpp"
