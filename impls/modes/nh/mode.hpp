// NH as Adiantum uses it: 32 bytes from each chunk of up to 1024. Messages are whole 16-byte units.
#pragma once

#include <algorithm>

#include "primitives/nh.hpp"

namespace wb::WB_BACKEND {

class NhChunks {
 public:
  static size_t output_bytes(size_t bytes) { return ceil_div(bytes, Nh::kChunkBytes) * sizeof(Nh::Digest); }

  void set_key(const KeySetup& setup) { nh_.set_key(setup.key); }

  void encrypt(const Message& m) const {
    uint8_t* out = m.out;
    for (size_t offset = 0; offset < m.bytes; offset += Nh::kChunkBytes, out += sizeof(Nh::Digest)) {
      store(out, nh_.hash(m.in + offset, std::min(Nh::kChunkBytes, m.bytes - offset)));
    }
  }

 private:
  Nh nh_;
};

}  // namespace wb::WB_BACKEND
