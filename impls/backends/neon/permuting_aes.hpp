// AES on one block, by lookups in tables that fit a register, so no address depends on a secret.
#pragma once

#include "backends/neon/sliced_aes.hpp"

namespace wb::WB_BACKEND {

template <Direction D>
Block permuting_aes(const RoundKey* keys, size_t rounds, Block x);

// x = MixColumns(ShiftRows(SubBytes(x ^ key))) for each key.
Block permuting_full_rounds(std::span<const Block> keys, Block x);

Block sub_equal_columns(Block x);
Block inverse_mix_columns(Block x);

}  // namespace wb::WB_BACKEND
