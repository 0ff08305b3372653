// AES-128 and AES-256 (FIPS 197), on one block or on several vectors at once.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

constexpr size_t aes_rounds(size_t key_bits) { return key_bits / 32 + 6; }

template <size_t KeyBits>
using AesSchedule = std::array<Block, aes_rounds(KeyBits) + 1>;

// `high` is the second half of a 256-bit key.
template <size_t KeyBits>
WB_INLINE AesSchedule<KeyBits> expand_aes_key(Block low, [[maybe_unused]] Block high = Block{}) {
  static_assert(KeyBits == 128 || KeyBits == 256);
  constexpr size_t kKeyBlocks = KeyBits / 128;
  AesSchedule<KeyBits> keys;
  keys[0] = low;
  if constexpr (kKeyBlocks == 2) keys[1] = high;
  uint64_t rcon = 1;
  unroll<aes_rounds(KeyBits) + 1 - kKeyBlocks>([&](auto i) WB_LAMBDA {
    Block sums = keys[i] ^ shift_left_bytes<4>(keys[i]);
    sums ^= shift_left_bytes<8>(sums);
    Block last_word = keys[i + kKeyBlocks - 1];
    if constexpr (i % kKeyBlocks == 0) {
      last_word = shuffle_in_lanes<13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12>(last_word);
      sums ^= rcon << 32 | rcon;
      rcon = rcon << 1 ^ (rcon >> 7) * 0x11b;
    } else {
      last_word = shuffle_in_lanes<3, 3, 3, 3>(last_word);
    }
    keep(sums);  // ready early, and so off the chain of S-boxes
    keys[i + kKeyBlocks] = sums ^ sub_equal_columns(last_word);
  });
  return keys;
}

// early ^ late. Whatever else is added goes to `early`, so that a single XOR waits for `late`.
struct LateSum {
  Block early, late;

  [[nodiscard]] WB_INLINE Block value() const { return kept(early) ^ late; }
};

// One direction of AES. Fewer `Rounds` than the key size has gives the reduced cipher.
template <size_t KeyBits, Direction D = Direction::kEncrypt, size_t Rounds = aes_rounds(KeyBits)>
class Aes {
 public:
  static constexpr size_t kKeyBytes = KeyBits / 8;
  static constexpr size_t kSteps = Rounds - 1;  // calls of `between`

  void set_key(const uint8_t* key) { set_key(load(key), load(key + kKeyBytes - kBlockBytes)); }

  void set_key(Block low, Block high = Block{}) {
    const auto schedule = expand_aes_key<KeyBits>(low, high);
    unroll<Rounds + 1>([&](auto round) WB_LAMBDA {
      Block key = schedule[D == Direction::kEncrypt ? round : Rounds - round];
      if constexpr (D == Direction::kDecrypt && round > 0 && round < Rounds) key = inverse_mix_columns(key);
      keys_[round] = prepare_round_key(key);
    });
  }

  template <class V, size_t N, class Work = NoWork>
  WB_INLINE void operator()(std::array<V, N>& vectors, Work&& between = {}) const {
    if constexpr (kWhitensApart) {
      const V key = broadcast<V>(whitening_key());
#pragma GCC unroll 16
      for (size_t i = 0; i < N; ++i) vectors[i] ^= key;
    }
    after_whitening(vectors, between);
  }

  [[nodiscard]] WB_INLINE Block operator()(LateSum block) const {
    std::array one{LateSum{whitened(block.early), block.late}.value()};
    after_whitening(one, NoWork());
    return one[0];
  }

  // The cipher in two steps. The first is an XOR, which inputs with a common term can share.
  [[nodiscard]] WB_INLINE Block whitened(Block block) const { return block ^ whitening_key(); }

  template <class V, size_t N>
  WB_INLINE void after_whitening(std::array<V, N>& vectors, auto&& between) const {
    aes_cipher<D, Rounds>(keys_.data(), vectors, between);
  }

  template <class V>
  [[nodiscard]] WB_INLINE V operator()(V vector) const {
    std::array<V, 1> one{vector};
    (*this)(one);
    return one[0];
  }

 private:
  [[nodiscard]] WB_INLINE Block whitening_key() const { return kWhitensApart ? load(keys_.data()) : Block{}; }

  std::array<RoundKey, Rounds + 1> keys_;
};

template <size_t KeyBits, size_t Rounds = aes_rounds(KeyBits)>
using InverseAes = Aes<KeyBits, Direction::kDecrypt, Rounds>;

// Both directions under one key.
template <size_t KeyBits, size_t Rounds = aes_rounds(KeyBits)>
struct AesPermutation {
  Aes<KeyBits, Direction::kEncrypt, Rounds> forward;
  InverseAes<KeyBits, Rounds> inverse;

  void set_key(const auto&... key) {
    forward.set_key(key...);
    inverse.set_key(key...);
  }

  template <Direction D>
  [[nodiscard]] const auto& in_direction() const {
    if constexpr (D == Direction::kEncrypt) {
      return forward;
    } else {
      return inverse;
    }
  }
};

}  // namespace wb::WB_BACKEND
