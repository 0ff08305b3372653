// The four rounds of the docked double decker, over a function F (xe.hpp, xorp.hpp).
//
// A `Prf` is F under one key and tweak. It has:
//   first_hash(hash, frame, U, bytes)    the first hash, during which it may prepare its masks
//   start(I, domain)                     a Start, whose `first` is the first block of F(I, B, W)
//   stream_and_hash(start, U, hash, frame)    XORs the other blocks of a kStream into U, and hashes the
//   result
#pragma once

#include "modes/ddd/hash.hpp"

namespace wb::WB_BACKEND {

// The paper's B: round 2 makes one block, and round 3 a key stream.
enum class Domain : uint8_t { kBlock = 1, kStream = 2 };

// F's key, then the hash key.
template <class Prf>
struct DeckerKeys {
  static constexpr size_t kKeyBytes = Prf::Key::kKeyBytes + kBlockBytes;

  Polyval L;
  typename Prf::Key K;

  void set_key(const uint8_t* key) {
    K.set_key(key);
    L.set_key(load(key + Prf::Key::kKeyBytes));
  }
};

// The first and the last block of a message. They need not be next to its middle, which suits an AEAD.
struct Ends {
  Block T, V;
};

WB_INLINE Ends load_ends(const uint8_t* text, size_t bytes) {
  return {load(text), load(text + bytes - kBlockBytes)};
}

WB_INLINE void store_ends(uint8_t* text, size_t bytes, Ends ends) {
  store(text, ends.T);
  store(text + bytes - kBlockBytes, ends.V);
}

// The bytes between those blocks. `out` may also overlap `in`, if it starts a block earlier.
struct Middle {
  const uint8_t* in;
  uint8_t* out;
  size_t bytes;
};

// Both directions write the middle, and return the new ends.
template <class Prf>
WB_INLINE Ends encrypt_rounds(Prf& F, const Polyval& hash, Ends ends, Middle U) {
  auto [T, V] = ends;
  T ^= F.first_hash(hash, HashFrame::ending_with(V, hash, U.bytes), U.in, U.bytes);
  V ^= F.start(T, Domain::kBlock).first;
  const auto stream = F.start(V, Domain::kStream);
  T ^= stream.first;
  V ^= F.stream_and_hash(stream, U, hash, HashFrame::starting_with(T, hash, U.bytes));
  return {T, V};
}

template <class Prf>
WB_INLINE Ends decrypt_rounds(Prf& F, const Polyval& hash, Ends ends, Middle U) {
  auto [T, V] = ends;
  V ^= F.first_hash(hash, HashFrame::starting_with(T, hash, U.bytes), U.in, U.bytes);
  const auto stream = F.start(V, Domain::kStream);
  T ^= stream.first;
  V ^= F.start(T, Domain::kBlock).first;
  T ^= F.stream_and_hash(stream, U, hash, HashFrame::ending_with(V, hash, U.bytes));
  return {T, V};
}

WB_INLINE Block load_twelve_bytes(const uint8_t* p) {
  return Block{load<uint64_t>(p), load<uint32_t>(p + 8)};
}

// B in the low nibble, and a tweak of up to 124 bits above it.
WB_INLINE Block domain_and_tweak(Domain B, Block W) {
  return W << 4 | shift_left_bytes<8>(W) >> 60 | Block{static_cast<uint64_t>(B), 0};
}

}  // namespace wb::WB_BACKEND
