// HCTR2 (Crowley, Huckleberry and Biggers, ePrint 2021/1441), in the paper's symbols.
// Any tweak; messages of 16 bytes or more. The first block is the one that passes through AES.
#pragma once

#include "modes/hctr2/layer.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
class Hctr2 {
 public:
  void set_key(const KeySetup& setup) {
    layer_.set_key(setup.key);
    inverse_.set_key(setup.key);
  }

  void encrypt(const Message& m) const { layer_.apply(layer_.aes, m); }
  void decrypt(const Message& m) const { layer_.apply(inverse_, m); }

 private:
  Hctr2Layer<KeyBits> layer_;
  InverseAes<KeyBits> inverse_;
};

}  // namespace wb::WB_BACKEND
