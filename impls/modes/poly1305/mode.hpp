// The polynomial of Poly1305 (Bernstein, 2005), without the final mask. Messages of any length.
#pragma once

#include "primitives/bulk_poly1305.hpp"

namespace wb::WB_BACKEND {

class Poly1305Hash {
 public:
  static size_t output_bytes(size_t /*bytes*/) { return kBlockBytes; }

  void set_key(const KeySetup& setup) { poly_.set_key(setup.key); }

  void encrypt(const Message& m) const { store(m.out, Poly1305::finish(poly_.absorb({}, m.in, m.bytes))); }

 private:
  BulkPoly1305 poly_;
};

}  // namespace wb::WB_BACKEND
