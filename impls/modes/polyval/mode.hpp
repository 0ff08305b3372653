// POLYVAL (RFC 8452) of any number of whole blocks.
#pragma once

#include "primitives/polyhash.hpp"

namespace wb::WB_BACKEND {

class PolyvalDigest {
 public:
  static size_t output_bytes(size_t /*bytes*/) { return kBlockBytes; }

  void set_key(const KeySetup& setup) { hash_.set_key(load(setup.key)); }

  void encrypt(const Message& m) const { store(m.out, hash_.absorb(Block{}, m.in, m.bytes)); }

 private:
  Polyval hash_;
};

}  // namespace wb::WB_BACKEND
