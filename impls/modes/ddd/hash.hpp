// The docked double decker's hash H: POLYVAL over the zero-padded input, and then over its length in bits.
#pragma once

#include "primitives/joining.hpp"
#include "primitives/polyhash.hpp"

namespace wb::WB_BACKEND {

WB_INLINE Block length_block(size_t bytes) { return Block{8 * uint64_t{bytes}, 0}; }

// `hash.absorb`. The paper's x1 to x6 limit the products that share a reduction, as well as the AES calls
// in flight; a build with more in flight than those leaves the hash to choose its groups.
WB_INLINE Block absorb_in_flight(const Polyval& hash, Block state, const uint8_t* data, size_t bytes,
                                 Polyval::Trailer trailer) {
  if constexpr (kInFlight <= 6) {
    constexpr size_t kBatchBytes = kInFlight * sizeof(Vec);
    for (; bytes >= kBatchBytes; data += kBatchBytes, bytes -= kBatchBytes) {
      Polyval::Group group(hash, state, kInFlight * kLanes);
      unroll<kInFlight>([&](auto i) WB_LAMBDA { group.add(load<Vec>(data + i * sizeof(Vec))); });
      state = group.finish();
    }
  }
  return hash.absorb(state, data, bytes, trailer);
}

// H(before || U || after) = hash.absorb(state, U, bytes, trailer()) ^ correction.
// Kernels see only U, so the blocks around it need not be next to it in memory.
struct HashFrame {
  Block state{};
  std::array<Block, 2> closing{};
  size_t closing_blocks = 0;
  Block correction{};

  // H(T || U), for `bytes` of U.
  static WB_INLINE HashFrame starting_with(Block T, const Polyval& hash, size_t bytes) {
    const Block length = length_block(kBlockBytes + bytes);
    if (bytes == 0) return {.closing = {T, length}, .closing_blocks = 2};  // saves a reduction
    return {.state = hash.absorb(Block{}, T), .closing = {length}, .closing_blocks = 1};
  }

  // H(U || V). The hash is linear, so the bytes of V that fill U's last block can be hashed apart from it.
  static WB_INLINE HashFrame ending_with(Block V, const Polyval& hash, size_t bytes) {
    const Block length = length_block(bytes + kBlockBytes);
    const size_t partial = bytes % kBlockBytes;
    if (partial == 0) return {.closing = {V, length}, .closing_blocks = 2};
    const std::array<Block, 3> filling{move_bytes_up(V, partial)};
    return {.closing = {move_bytes_down(V, kBlockBytes - partial), length},
            .closing_blocks = 2,
            .correction = hash.absorb(Block{}, nullptr, 0, filling)};
  }

  [[nodiscard]] Polyval::Trailer trailer() const { return {closing.data(), closing_blocks}; }
};

}  // namespace wb::WB_BACKEND
