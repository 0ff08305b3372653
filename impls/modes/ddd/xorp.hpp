// F of bbb-ddd-AES: e_0 ^ e_1, e_0 ^ e_2 ..., with e_j = AES(K1, I ^ S_j) and S_j = AES(K2, B || W || j).
//
// The masks S_j do not depend on the message. As in the paper's Figure 6, they are made during the first
// hash, when the AES units would otherwise be idle.
#pragma once

#include "modes/ddd/rounds.hpp"
#include "primitives/aes.hpp"

namespace wb::WB_BACKEND {

// See rounds.hpp.
class XorpPrf {
 public:
  struct Key {
    static constexpr size_t kKeyBytes = 2 * Aes<128>::kKeyBytes;

    Aes<128> K1, K2;

    void set_key(const uint8_t* key) {
      K1.set_key(key);
      K2.set_key(key + Aes<128>::kKeyBytes);
    }
  };

  static constexpr size_t kTweakBits = 96;
  static constexpr uint64_t kCounterUnit = uint64_t{1} << 36;  // j starts at bit 100

  struct Start {
    Block first, I, e0;
  };

  WB_INLINE XorpPrf(const Key& key, const uint8_t* W) : key_(key) {
    const Block block_input = domain_and_tweak(Domain::kBlock, load_twelve_bytes(W));
    stream_input_ = domain_and_tweak(Domain::kStream, load_twelve_bytes(W));
    const Block one{0, kCounterUnit};
    std::array S{block_input, block_input | one, stream_input_, stream_input_ | one};
    key.K2(S);
    first_masks_ = S;
  }

  [[nodiscard]] WB_INLINE Start start(Block I, Domain B) const {
    const size_t S0 = B == Domain::kBlock ? 0 : 2;
    std::array e{I ^ first_masks_[S0], I ^ first_masks_[S0 + 1]};
    key_.K1(e);
    return {e[0] ^ e[1], I, e[0]};
  }

  Block first_hash(const Polyval& hash, const HashFrame& frame, const uint8_t* U, size_t bytes);

  [[nodiscard]] Block stream_and_hash(const Start& start, const Middle& U, const Polyval& hash,
                                      const HashFrame& frame) const;

 private:
  // Whole batches, on the stack. A longer message makes its other masks as it needs them.
  static constexpr size_t kMasksAhead = round_up(4096 / sizeof(Vec), kInFlight);

  std::array<Vec, kMasksAhead> masks_;  // S_2, S_3 ... of the stream
  std::array<Block, 4> first_masks_;    // S_0 and S_1 of each domain
  Block stream_input_;                  // of K2, with j = 0
  const Key& key_;
};

}  // namespace wb::WB_BACKEND
