// The part of the vocabulary that is trivial where a vector is one block.
#pragma once

#include "backends/vectors.hpp"

namespace wb::WB_BACKEND {

using Vec = Block;
using Simd = Block;
inline constexpr size_t kLanes = 1;

template <class V = Vec>
WB_INLINE V broadcast(Block block) {
  return block;
}

template <class V = Vec>
WB_INLINE V widen(Block block) {
  return block;
}

WB_INLINE Block fold_lanes(Block block) { return block; }

template <class V = Block>
WB_INLINE V load_partial(const uint8_t* p, size_t bytes) {
  return load_partial_block(p, bytes);
}

WB_INLINE void store_partial(uint8_t* p, Block block, size_t bytes) { store_partial_block(p, block, bytes); }

}  // namespace wb::WB_BACKEND
