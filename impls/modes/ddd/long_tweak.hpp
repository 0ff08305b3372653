// The subkeys of ddd-AES+: the XOR of AES(piece || index) over the tweak's 12-byte pieces. The domain is a
// byte after the tweak, so the two subkeys share every piece but the last.
#pragma once

#include "modes/ddd/xe.hpp"

namespace wb::WB_BACKEND {

inline constexpr size_t kTweakPieceBytes = 12;
inline constexpr uint64_t kLongestTweakBytes = (uint64_t{kTweakPieceBytes} << 32) - 1;

// The tweak is the concatenation of `parts`.
XePrf::Subkeys long_tweak_subkeys(const Aes<128>& aes, std::span<const std::span<const uint8_t>> parts);

}  // namespace wb::WB_BACKEND
