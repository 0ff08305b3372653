// EME (Halevi and Rogaway, CT-RSA 2004): a 16-byte tweak; messages of 1 to 128 whole blocks.
// EME2 (IEEE Std 1619.2): any tweak; messages of 16 bytes or more.
// Both tabulate the masks of the outer layers at key setup.
#pragma once

#include "layers.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
class Eme {
 public:
  static size_t storage_bytes(size_t longest) {
    return round_up(std::min(longest, kEmeRunBytes), kBlockBytes);
  }

  void set_key(const KeySetup& setup) {
    aes_.set_key(setup.key);
    tabulate_doublings(times_x(aes_.forward(Block{})), setup.storage, storage_bytes(setup.longest));
    L_ = setup.storage;
  }

  void encrypt(const Message& m) const { apply(aes_.forward, m); }
  void decrypt(const Message& m) const { apply(aes_.inverse, m); }

 private:
  WB_INLINE void apply(const auto& f, const Message& m) const {
    const Block T = load(m.tweak);
    const Block MP = T ^ eme_first_layer(f, L_, m.in, m.out, m.bytes);
    const Block MC = f(MP);
    eme_mix_and_finish(f, L_, MP ^ MC, MC ^ T, m.out, m.bytes);
  }

  AesPermutation<KeyBits> aes_;
  const uint8_t* L_;
};

template <size_t KeyBits>
class Eme2 {
 public:
  static size_t storage_bytes(size_t longest) { return longest - longest % kBlockBytes; }

  void set_key(const KeySetup& setup) {
    R_ = load(setup.key);
    tabulate_doublings(load(setup.key + kBlockBytes), setup.storage, storage_bytes(setup.longest));
    L_ = setup.storage;
    aes_.set_key(setup.key + 2 * kBlockBytes);
    empty_digest_ = aes_.forward(R_);
  }

  void encrypt(const Message& m) const { apply(aes_.forward, m); }
  void decrypt(const Message& m) const { apply(aes_.inverse, m); }

 private:
  // 1 to 15 bytes, then 0x80 and zeros.
  static Block padded(const uint8_t* data, size_t bytes) {
    const uint64_t marker = uint64_t{0x80} << 8 * (bytes % 8);
    return load_partial(data, bytes) ^ (bytes < 8 ? Block{marker, 0} : Block{0, marker});
  }

  [[nodiscard]] WB_INLINE Block digest(const uint8_t* tweak, size_t bytes) const {
    if (bytes == 0) return empty_digest_;
    Block sum{};
    Block mask = R_;
    for (; bytes >= kBlockBytes; tweak += kBlockBytes, bytes -= kBlockBytes) {
      mask = times_x(mask);
      sum ^= aes_.forward(load(tweak) ^ mask) ^ mask;
    }
    if (bytes == 0) return sum;
    mask = times_x(times_x(mask));
    return sum ^ aes_.forward(padded(tweak, bytes) ^ mask) ^ mask;
  }

  WB_INLINE void apply(const auto& f, const Message& m) const {
    const size_t partial = m.bytes % kBlockBytes;
    const size_t whole = m.bytes - partial;
    const Block H = digest(m.tweak, m.tweak_bytes);
    Block MP = H ^ eme_first_layer(f, L_, m.in, m.out, whole);
    Block MC;
    Block C_rest{};
    if (partial == 0) {
      MC = f(MP);
    } else {
      const Block P_rest = padded(m.in + whole, partial);
      MP ^= P_rest;
      const Block MM = f(MP);
      MC = f(MM);
      store_partial(m.out + whole, P_rest ^ MM, partial);
      C_rest = padded(m.out + whole, partial);
    }
    eme_mix_and_finish(f, L_, MP ^ MC, MC ^ H ^ C_rest, m.out, whole);
  }

  AesPermutation<KeyBits> aes_;
  Block R_, empty_digest_;
  const uint8_t* L_;
};

}  // namespace wb::WB_BACKEND
