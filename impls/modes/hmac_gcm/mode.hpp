// H-AES-GCM and H-KC-AES-GCM (ePrint 2025/758, Table 4): XAES's derivations with HMAC-SHA-256 for CMAC.
// Nonces of 24 bytes. Each HMAC is two compressions, since key setup has hashed the padded keys.
#pragma once

#include "modes/gcm/derived.hpp"
#include "primitives/sha256.hpp"

namespace wb::WB_BACKEND {

template <bool Commit>
class HmacDerivation {
 public:
  void set_key(const uint8_t* key) {
    inner_ = hash_padded_key(key, 0x36363636);
    outer_ = hash_padded_key(key, 0x5c5c5c5c);
  }

  WB_INLINE Derived<Commit> operator()(const uint8_t* nonce, size_t bytes) const {
    const Block V = last_12_then_zeros(nonce, bytes);
    const Sha256Words U = to_words(zeros_then_first_12(nonce));
    const Sha256State key = sha256_compress(inner_, last_block(U | Sha256Words{0x00015800}));
    if constexpr (Commit) {
      // Both inner hashes come first, so that neighbouring compressions are independent and can overlap.
      const Sha256State commitment = sha256_compress(
          inner_, last_block(U | Sha256Words{0x58434d54}, to_words(V) | Sha256Words{0, 0, 0, 0x00010001}));
      return {finish(key), V, finish(commitment)};
    } else {
      return {finish(key), V, {}};
    }
  }

 private:
  static constexpr Sha256Words kEndOfMessage{0x80000000};

  static WB_INLINE Block swap_word_bytes(Block block) {
    return shuffle_in_lanes<3, 2, 1, 0>(reverse_bytes(block));
  }
  static WB_INLINE Sha256Words to_words(Block bytes) { return as<uint32_t>(swap_word_bytes(bytes)); }
  static WB_INLINE Block to_bytes(Sha256Words words) { return swap_word_bytes(as<uint64_t>(words)); }

  static WB_INLINE Sha256State hash_padded_key(const uint8_t* key, uint32_t pad_word) {
    const Sha256Words pad = Sha256Words{} + pad_word;
    return sha256_compress(kSha256Start,
                           {to_words(load(key)) ^ pad, to_words(load(key + kBlockBytes)) ^ pad, pad, pad});
  }

  // Pads a message of 16 or 32 bytes. The length, in bits, includes the 64 bytes of padded key before it.
  static WB_INLINE Sha256Block last_block(Sha256Words message) {
    return {message, kEndOfMessage, Sha256Words{}, Sha256Words{0, 0, 0, 8 * (64 + 16)}};
  }
  static WB_INLINE Sha256Block last_block(Sha256Words first, Sha256Words second) {
    return {first, second, kEndOfMessage, Sha256Words{0, 0, 0, 8 * (64 + 32)}};
  }

  [[nodiscard]] WB_INLINE std::array<Block, 2> finish(const Sha256State& inner_digest) const {
    const Sha256State digest = sha256_compress(outer_, last_block(inner_digest[0], inner_digest[1]));
    return {to_bytes(digest[0]), to_bytes(digest[1])};
  }

  Sha256State inner_, outer_;
};

template <bool Commit>
using HmacGcm = DerivedKeyGcm<HmacDerivation<Commit>>;

}  // namespace wb::WB_BACKEND
