// AEADs over the docked double decker (ePrint 2024/084, section 8). Plaintexts of 16 bytes or more.
// Each adds one block, which opening must find again. That block never passes through the caller's buffers.
#pragma once

#include "declassify.h"
#include "modes/ddd/long_tweak.hpp"
#include "modes/ddd/xorp.hpp"

namespace wb::WB_BACKEND {

// The verdict is public; which bits differ is not.
WB_INLINE wb_status release_if_equal(Block found, Block expected, const Message& m) {
  const Block difference = found ^ expected;
  if (wb_declassify((difference[0] | difference[1]) == 0)) return WB_OK;
  std::memset(m.out, 0, m.bytes);
  return WB_NOT_AUTHENTIC;
}

// The paper's aaa: enciphers J(rest of the nonce || associated data) || P, under the start of the nonce.
template <class Prf>
class Aaa {
 public:
  static size_t output_bytes(size_t bytes) { return bytes + kBlockBytes; }

  void set_key(const KeySetup& setup) {
    keys_.set_key(setup.key);
    J_.set_key(load(setup.key + DeckerKeys<Prf>::kKeyBytes));
  }

  void encrypt(const Message& m) const {
    const size_t middle_bytes = m.bytes - kBlockBytes;
    Prf F(keys_.K, m.tweak);
    const Ends ends{J(m), load(m.in + middle_bytes)};
    Middle U{m.in, m.out + kBlockBytes, middle_bytes};
    if (m.in == m.out) {  // or each block written would destroy the next
      std::memmove(U.out, U.in, U.bytes);
      U.in = U.out;
    }
    store_ends(m.out, output_bytes(m.bytes), encrypt_rounds(F, keys_.L, ends, U));
  }

  [[nodiscard]] wb_status decrypt(const Message& m) const {
    const Middle U{m.in + kBlockBytes, m.out, m.bytes - kBlockBytes};
    Prf F(keys_.K, m.tweak);
    const Block expected = J(m);
    const Ends ends = decrypt_rounds(F, keys_.L, load_ends(m.in, output_bytes(m.bytes)), U);
    store(m.out + U.bytes, ends.V);
    return release_if_equal(ends.T, expected, m);
  }

 private:
  // A Sink for joining.hpp.
  struct Hasher {
    const Polyval& hash;
    Block state{};

    void add(Block block) { state = hash.absorb(state, block); }
    void add(const uint8_t* data, size_t bytes) { state = hash.absorb(state, data, bytes); }
  };

  [[nodiscard]] Block J(const Message& m) const {
    // A 124-bit tweak leaves the nonce a nibble, which is hashed as a byte.
    constexpr size_t kSpareBytes = Prf::kTweakBits % 8 == 0 ? 0 : 1;
    constexpr size_t kCut = ceil_div(Prf::kTweakBits, 8);
    const size_t bytes = kSpareBytes + (m.tweak_bytes - kCut) + m.aad_bytes;
    if (bytes == 0) return Block{};

    const uint64_t spare = kSpareBytes == 0 ? 0 : m.tweak[kCut - 1] >> Prf::kTweakBits % 8;
    Hasher hasher{J_};
    Joiner<kBlockBytes, Hasher> input(hasher, Block{spare, 0}, kSpareBytes);
    input.append(m.tweak + kCut, m.tweak_bytes - kCut);
    input.append(m.aad, m.aad_bytes);
    const std::array closing{input.rest(), length_block(bytes)};
    return J_.absorb(hasher.state, nullptr, 0, std::span(closing).last(input.rest_bytes() > 0 ? 2 : 1));
  }

  DeckerKeys<Prf> keys_;
  Polyval J_;
};

using AaaDddAes = Aaa<XePrf>;
using AaaBbbDddAes = Aaa<XorpPrf>;

// Encode-then-encipher: P || 0, under the tweak (length of the nonce) || nonce || associated data.
class EteDddAesPlus {
 public:
  static size_t output_bytes(size_t bytes) { return bytes + kBlockBytes; }

  void set_key(const KeySetup& setup) { keys_.set_key(setup.key); }

  [[nodiscard]] wb_status encrypt(const Message& m) const {
    if (!tweak_fits(m)) return WB_BAD_TWEAK_LENGTH;
    XePrf F = prf_for(m);
    store_ends(m.out, output_bytes(m.bytes), encrypt_rounds(F, keys_.L, {load(m.in), Block{}}, middle(m)));
    return WB_OK;
  }

  [[nodiscard]] wb_status decrypt(const Message& m) const {
    if (!tweak_fits(m)) return WB_BAD_TWEAK_LENGTH;
    XePrf F = prf_for(m);
    const Ends ends = decrypt_rounds(F, keys_.L, load_ends(m.in, output_bytes(m.bytes)), middle(m));
    store(m.out, ends.T);
    return release_if_equal(ends.V, Block{}, m);
  }

 private:
  using NonceLength = std::array<uint8_t, sizeof(uint64_t)>;

  static bool tweak_fits(const Message& m) {
    return uint64_t{sizeof(NonceLength)} + m.tweak_bytes + m.aad_bytes <= kLongestTweakBytes;
  }

  [[nodiscard]] WB_INLINE XePrf prf_for(const Message& m) const {
    const auto length = std::bit_cast<NonceLength>(uint64_t{m.tweak_bytes});
    const std::array<std::span<const uint8_t>, 3> parts{
        {length, {m.tweak, m.tweak_bytes}, {m.aad, m.aad_bytes}}};
    return {keys_.K, long_tweak_subkeys(keys_.K, parts)};
  }

  static WB_INLINE Middle middle(const Message& m) {
    return {m.in + kBlockBytes, m.out + kBlockBytes, m.bytes - kBlockBytes};
  }

  DeckerKeys<XePrf> keys_;
};

}  // namespace wb::WB_BACKEND
