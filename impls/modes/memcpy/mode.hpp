// The C library's memcpy: the least that an out-of-place mode can cost.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

struct Memcpy {
  void set_key(const KeySetup& /*setup*/) {}

  void encrypt(const Message& m) const {
    if (m.out != m.in && m.bytes > 0) std::memcpy(m.out, m.in, m.bytes);
  }

  void decrypt(const Message& m) const { encrypt(m); }
};

}  // namespace wb::WB_BACKEND
