// Two blocks per AES or multiply instruction, without AVX-512: Raptor Cove, Gracemont, Zen 3.
#pragma once

#include "backends/vectors.hpp"

namespace wb::WB_BACKEND {

using Vec = Vector<uint64_t, 32>;
using Simd = Vector<uint64_t, 32>;

}  // namespace wb::WB_BACKEND

#include "backends/x86.hpp"
