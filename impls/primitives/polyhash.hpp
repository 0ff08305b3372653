// POLYVAL and GHASH, by Horner's rule over groups of blocks with one reduction per group.
//
// GHASH is POLYVAL on byte-reversed blocks with the key times x (RFC 8452, Appendix A). States and
// blocks cross this interface in the hash's own byte order.
#pragma once

#include "primitives/gf128.hpp"

namespace wb::WB_BACKEND {

enum class HashField : uint8_t { kPolyval, kGhash };

template <HashField F>
class PolyHash {
 public:
  using State = Block;
  using Trailer = std::span<const Block>;

  static constexpr size_t kGroupBlocks = 16 * kLanes;
  static constexpr size_t kMaxTrailer = 4;

  // Computes no more key powers than one call on `longest` bytes, trailer included, can use.
  void set_key(Block h, size_t longest = SIZE_MAX);

  // Hashes the data, padded with zeros to whole blocks, and then the trailer's blocks.
  [[nodiscard]] Block absorb(Block state, const uint8_t* data, size_t bytes, Trailer trailer = {}) const;

  [[nodiscard]] WB_INLINE Block absorb(Block state, Block block) const {
    return reorder(dot(reorder(state ^ block), powers_[kPowers - 1]));
  }

  // `blocks` blocks that share a reduction, for kernels that hash between AES rounds.
  class Group {
   public:
    WB_INLINE Group(const PolyHash& hash, Block state, size_t blocks)
        : power_(hash.powers_.data() + (kPowers - blocks)), state_(widen(state)) {}

    // Lanes after the first `blocks` must be zero.
    WB_INLINE void add(Vec data, size_t blocks = kLanes) {
      sum_.add(reorder(data ^ std::exchange(state_, Vec{})), load<Vec>(power_), load<Vec>(power_ + kHalves));
      power_ += blocks;
    }

    [[nodiscard]] WB_INLINE Block finish(Trailer trailer = {}) {
      for (const Block block : trailer) add(widen(block), 1);
      return reorder(fold_lanes(sum_.reduce()));
    }

   private:
    const Block* power_;
    Vec state_;
    ProductSum<Vec> sum_;
  };

 private:
  static constexpr size_t kPowers = kGroupBlocks + kMaxTrailer;
  static constexpr size_t kHalves = kPowers + kLanes;

  template <class V>
  static WB_INLINE V reorder(V v) {
    return F == HashField::kGhash ? reverse_bytes(v) : v;
  }

  // h^kPowers down to h, then a vector of padding; from kHalves, the same again for `sum_of_halves`.
  alignas(Vec) std::array<Block, 2 * kHalves> powers_;
};

using Polyval = PolyHash<HashField::kPolyval>;
using Ghash = PolyHash<HashField::kGhash>;

}  // namespace wb::WB_BACKEND
