// The two designs of DNDK-GCM (draft-gueron-cfrg-dndkgcm). The second takes nonces of 12 to 27 bytes, and the
// first of 24. In each, all the AES calls of a derivation are independent, and run as one batch.
#pragma once

#include "modes/gcm/derived.hpp"

namespace wb::WB_BACKEND {

template <bool Commit>
class DndkDerivation {
 public:
  void set_key(const uint8_t* key) { aes_.set_key(key); }

 protected:
  static constexpr size_t kValues = 3 + Derived<Commit>::kCommitmentBlocks;

  // The first value masks the others.
  static WB_INLINE Derived<Commit> combine(const std::array<Block, kValues>& x, Block IV) {
    Derived<Commit> derived{{x[0] ^ x[1], x[0] ^ x[2]}, IV, {}};
    if constexpr (Commit) derived.commitment = {x[0] ^ x[3], x[0] ^ x[4]};
    return derived;
  }

  Aes<256> aes_;
};

template <bool Commit>
struct DndkV2Derivation : DndkDerivation<Commit> {
  using Base = DndkDerivation<Commit>;

  WB_INLINE Derived<Commit> operator()(const uint8_t* nonce, size_t bytes) const {
    constexpr size_t kHeadBytes = kBlockBytes - 1;
    const bool has_tail = bytes > kHeadBytes;
    const Block head =
        has_tail ? load(nonce) & Block{UINT64_MAX, UINT64_MAX >> 8} : load_partial(nonce, bytes);
    const Block IV = has_tail ? load_partial(nonce + kHeadBytes, bytes - kHeadBytes) : Block{};
    const uint64_t config = (Commit ? 128 : 0) + 8 * (bytes - 12);
    const Block input = head | Block{0, config << 56};

    std::array<Block, Base::kValues> x;
    unroll<Base::kValues>([&](auto i) WB_LAMBDA { x[i] = input | Block{0, uint64_t{i} << 56}; });
    this->aes_(x);
    return Base::combine(x, IV);
  }
};

template <bool Commit>
struct DndkV1Derivation : DndkDerivation<Commit> {
  using Base = DndkDerivation<Commit>;

  WB_INLINE Derived<Commit> operator()(const uint8_t* nonce, size_t bytes) const {
    const std::array halves{zeros_then_first_12(nonce),
                            shift_left_bytes<4>(last_12_then_zeros(nonce, bytes))};
    std::array<Block, 2 * Base::kValues> x;
    unroll<2 * Base::kValues>([&](auto i) WB_LAMBDA { x[i] = halves[i % 2] | Block{i(), 0}; });
    this->aes_(x);

    std::array<Block, Base::kValues> y;
    unroll<Base::kValues>([&](auto i) WB_LAMBDA { y[i] = x[2 * i] ^ x[2 * i + 1]; });
    return Base::combine(y, Block{});
  }
};

template <bool Commit>
using DndkV2 = DerivedKeyGcm<DndkV2Derivation<Commit>>;

template <bool Commit>
using DndkV1 = DerivedKeyGcm<DndkV1Derivation<Commit>>;

}  // namespace wb::WB_BACKEND
