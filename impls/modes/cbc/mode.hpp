// AES-CBC (NIST SP 800-38A), without padding. The tweak is the IV; messages are whole blocks.
// Encryption is serial within a message, so a batch is interleaved.
#pragma once

#include "primitives/cbc.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
class CbcAes {
 public:
  void set_key(const KeySetup& setup) { aes_.set_key(setup.key); }

  void encrypt(Messages messages) const {
    for_each_group(messages, [&](Messages group) {
      std::array<CipherChain, kMostChains> chains;
      std::ranges::transform(group, chains.begin(), [](const Message& m) {
        return CipherChain{m.in, m.out, m.bytes, load(m.tweak)};
      });
      cbc_chain(aes_.forward, {chains.data(), group.size()});
    });
  }

  void decrypt(const Message& m) const { cbc_unchain(aes_.inverse, load(m.tweak), m.in, m.out, m.bytes); }

 private:
  AesPermutation<KeyBits> aes_;
};

}  // namespace wb::WB_BACKEND
