// The weak PRFs of GEM's instances. Each expands a hash value U | V to a stream, and has:
//   head(UV)             the stream's first 32 bytes
//   xor_and_hash(...)    out = in ^ stream; returns `hash.finish(state, out, bytes, bytes)`
#pragma once

#include "modes/gem/hash.hpp"
#include "primitives/aes.hpp"
#include "primitives/butterknife.hpp"

namespace wb::WB_BACKEND {

// Chunk j of 128 bytes is ButterKnife of V ^ j under the tweak U.
class Gctr3 {
 public:
  void set_key(const uint8_t* key) { F_.set_key(key); }

  [[nodiscard]] WB_INLINE Gf256 head(Gf256 UV) const {
    const ButterKnife::Tweaked<ceil_div(2, kLanes)> F(F_, UV[0]);
    std::array fork{broadcast(UV[1])};
    F.trunk(fork);
    const auto Y = F.branches(fork);
    return {lane(Y[0], 0), lane(Y[1 / kLanes], 1 % kLanes)};
  }

  Gf256 xor_and_hash(Block U, Block V, const uint8_t* in, uint8_t* out, size_t bytes, const GemHash& hash,
                     const Gf256& state) const;

 private:
  ButterKnife F_;
};

// Block j is AES(U ^ j) ^ AES(V ^ j), under two keys.
template <size_t KeyBits>
class SoCtr {
 public:
  void set_key(const uint8_t* key) {
    EU_.set_key(key);
    EV_.set_key(key + Aes<KeyBits>::kKeyBytes);
  }

  [[nodiscard]] WB_INLINE Gf256 head(Gf256 UV) const {
    const Block one = reverse_bytes(Block{1, 0});
    std::array u{UV[0], UV[0] ^ one}, v{UV[1], UV[1] ^ one};
    EU_(u);
    EV_(v);
    return {u[0] ^ v[0], u[1] ^ v[1]};
  }

  Gf256 xor_and_hash(Block U, Block V, const uint8_t* in, uint8_t* out, size_t bytes, const GemHash& hash,
                     const Gf256& state) const;

 private:
  Aes<KeyBits> EU_, EV_;
};

}  // namespace wb::WB_BACKEND
