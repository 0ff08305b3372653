// HCI and MXCB (Nandi). Both are broken: for study only. Any tweak; messages of 32 bytes or more.
#pragma once

#include "modes/xcb/skeleton.hpp"

namespace wb::WB_BACKEND {

class Hci {
 public:
  void set_key(const KeySetup& setup) {
    Kb_.set_key(setup.key);
    Kh_.set_key(load(setup.key + kBlockBytes));
    Kc_.set_key(setup.key + 2 * kBlockBytes);
  }

  void encrypt(const Message& m) const { apply(m, Block{}, Block{}); }
  void decrypt(const Message& m) const { encrypt(m); }

  // XORs a mask into the first block of the input, and another into that of the output.
  WB_INLINE void apply(const Message& m, Block input_mask, Block output_mask) const {
    const Block tweak_bits = bit_length(m.tweak_bytes);
    const Block tweak = Kh_.absorb(Block{}, m.tweak, m.tweak_bytes, {&tweak_bits, 1});
    const FramedHash<1> hash{Kh_, tweak, {bit_length(m.bytes - kBlockBytes)}};
    xcb<kLayout>(m, MaskedGate{Kb_, input_mask}, hash, Kc_, hash, MaskedGate{Kb_, output_mask});
  }

 private:
  static constexpr XcbLayout kLayout{XcbLayout::kFirst, XcbLayout::kXored};

  struct MaskedGate {
    const XcbGate<128>& gate;
    Block mask;

    [[nodiscard]] WB_INLINE Block enter(Block A, Block u) const { return gate.enter(A ^ mask, u); }
    [[nodiscard]] WB_INLINE Block leave(Block D, Block v) const { return gate.leave(D, v) ^ mask; }
  };

  Ghash Kh_;
  XcbGate<128> Kb_;
  Aes<128> Kc_;
};

class Mxcb {
 public:
  void set_key(const KeySetup& setup) {
    hci_.set_key(setup);
    Km_ = load(setup.key + 3 * kBlockBytes);
  }

  void encrypt(const Message& m) const { hci_.apply(m, Block{}, Km_); }
  void decrypt(const Message& m) const { hci_.apply(m, Km_, Block{}); }

 private:
  Hci hci_;
  Block Km_;
};

}  // namespace wb::WB_BACKEND
