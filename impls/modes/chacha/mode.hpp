// The ChaCha stream cipher (Bernstein, 2008). An 8-byte nonce; messages of any length.
#pragma once

#include "primitives/chacha.hpp"

namespace wb::WB_BACKEND {

template <int Rounds>
class ChaCha {
 public:
  void set_key(const KeySetup& setup) { key_ = load<ChaChaKey>(setup.key); }

  void encrypt(const Message& m) const {
    chacha_xor(Rounds, key_, load<uint64_t>(m.tweak), m.in, m.out, m.bytes);
  }
  void decrypt(const Message& m) const { encrypt(m); }

 private:
  ChaChaKey key_;
};

}  // namespace wb::WB_BACKEND
