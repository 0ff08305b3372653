// One block per AES instruction, as the papers measured; integer code uses AVX2.
#pragma once

#include "backends/vectors.hpp"

namespace wb::WB_BACKEND {

using Vec = Vector<uint64_t, 16>;
using Simd = Vector<uint64_t, 32>;

}  // namespace wb::WB_BACKEND

#include "backends/x86.hpp"
