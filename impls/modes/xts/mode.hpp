// XTS-AES (IEEE Std 1619), with ciphertext stealing. A 16-byte tweak; messages of 16 bytes or more.
#pragma once

#include "primitives/xex.hpp"
#include "primitives/xts.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
using XtsAes = Xts<Aes<KeyBits>, InverseAes<KeyBits>>;

}  // namespace wb::WB_BACKEND
