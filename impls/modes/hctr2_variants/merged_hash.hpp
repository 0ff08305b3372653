// The XOR of POLYVAL under two keys, for one product a block: the sum of X_i (g^k + h^k), k = m - i + 1.
//
// Horner's rule does not apply to that sum, so the table needs an entry for every block of the input.
#pragma once

#include "primitives/aes.hpp"
#include "primitives/gf128.hpp"

namespace wb::WB_BACKEND {

// A Hash for keystream.hpp. The state is an unreduced sum, and its place in the table.
class MergedPolyval {
 public:
  using Trailer = std::span<const Block>;

  struct State {
    ProductSum<Vec> sum;
    const Block* power;
  };

  class Group {
   public:
    WB_INLINE Group(const MergedPolyval& hash, const State& state, size_t /*blocks*/ = 0)
        : state_(state), halves_(hash.halves_) {}

    // Lanes after the first `blocks` must be zero.
    WB_INLINE void add(Vec data, size_t blocks = kLanes) {
      state_.sum.add(data, load<Vec>(state_.power), load<Vec>(state_.power + halves_));
      state_.power += blocks;
    }

    [[nodiscard]] WB_INLINE State finish(Trailer trailer = {}) {
      for (const Block block : trailer) add(widen(block), 1);
      return state_;
    }

   private:
    State state_;
    size_t halves_;
  };

  static constexpr size_t storage_bytes(size_t blocks) { return 2 * table_blocks(blocks) * kBlockBytes; }

  void set_key(Block g, Block h, size_t blocks, uint8_t* storage);

  // The longest input, in blocks.
  [[nodiscard]] size_t capacity() const { return halves_ - kLanes; }

  // For an input of exactly `blocks` blocks.
  [[nodiscard]] WB_INLINE State begin(size_t blocks) const { return {{}, table_ + (capacity() - blocks)}; }

 private:
  static constexpr size_t table_blocks(size_t blocks) { return round_up(blocks, kLanes) + kLanes; }

  // The highest power down to the first, then a vector of padding; from `halves_`, their `sum_of_halves`.
  const Block* table_;
  size_t halves_;
};

// XORs XCTR's stream into all of the message but its first block. Returns the XOR of both keys' HCTR2 hashes
// of the result, which must fit the table with the tweak.
Block xctr_and_merged_hash(const Aes<256>& aes, Block seed, const Message& m, const MergedPolyval& hash);

// The blocks that HCTR2 hashes. The block of lengths makes up for the message's first.
constexpr size_t hctr2_hashed_blocks(size_t tweak_bytes, size_t bytes) {
  return ceil_div(tweak_bytes, kBlockBytes) + ceil_div(bytes, kBlockBytes);
}

}  // namespace wb::WB_BACKEND
