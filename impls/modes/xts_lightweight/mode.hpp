// XTS over Speck128, NOEKEON and XTEA. The tweak is one block; messages are one block or more.
#pragma once

#include "primitives/noekeon.hpp"
#include "primitives/speck.hpp"
#include "primitives/xtea.hpp"
#include "primitives/xts.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
using XtsSpeck128 = Xts<Speck128<KeyBits>, Speck128<KeyBits, Direction::kDecrypt>>;
using XtsNoekeon = Xts<Noekeon<>, Noekeon<Direction::kDecrypt>>;
using XtsXtea = Xts<Xtea<>, Xtea<Direction::kDecrypt>, uint64_t>;

}  // namespace wb::WB_BACKEND
