// AES on eight blocks at once, bit-sliced.
#pragma once

#include "backends/arm.hpp"

namespace wb::WB_BACKEND {

// Plane b holds bit b of every byte: each of its bytes gathers one position of the eight blocks.
using Planes = std::array<Block, 8>;

struct RoundKey {
  Planes planes;
  Block block;
};

RoundKey prepare_round_key(Block key);

// Takes at least two rounds.
template <Direction D>
void sliced_aes(const RoundKey* keys, size_t rounds, Block* blocks);

// Where byte i of a block comes from in ShiftRows, or in its inverse.
constexpr uint8_t shift_rows_source(Direction direction, size_t i) {
  return (direction == Direction::kEncrypt ? 5 : 13) * i % 16;
}

// The block whose byte i is `byte(i)`.
constexpr std::array<uint8_t, 16> table_of(auto byte) {
  std::array<uint8_t, 16> table{};
  for (size_t i = 0; i < table.size(); ++i) table[i] = byte(i);
  return table;
}

}  // namespace wb::WB_BACKEND
