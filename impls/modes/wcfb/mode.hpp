// WCFB (Jivsov). Broken: for study only. A 16-byte tweak; messages of three or more whole blocks.
// One layer in each direction is serial, so a batch is interleaved, as the paper's Appendix B intends.
#pragma once

#include "export.hpp"
#include "layers.hpp"
#include "primitives/aes.hpp"
#include "primitives/counters.hpp"

namespace wb::WB_BACKEND {

// `Permutation` has `forward`, `inverse` and `set_key`, as AesPermutation does.
template <class Permutation>
class Wcfb {
  using Cipher = decltype(Permutation::forward);
  using Inverse = decltype(Permutation::inverse);

 public:
  // The subkeys, and a cache for each shortcut. Key setup fills only the first.
  static size_t storage_bytes(size_t longest) { return 3 * table_bytes(longest); }

  void set_key(const KeySetup& setup) {
    K_.set_key(setup.key);
    IV_ = load(setup.key + 2 * Cipher::kKeyBytes);
    k_ = setup.storage;
    zero_cache_ = k_ + table_bytes(setup.longest);
    sector_cache_ = zero_cache_ + table_bytes(setup.longest);

    Cipher K_s;
    K_s.set_key(setup.key + Cipher::kKeyBytes);
    XorCounter<std::endian::little> counter(Block{}, 0);
    cipher_pass(
        K_s, table_bytes(setup.longest), [&](auto /*piece*/) WB_LAMBDA { return counter.next(); },
        [&](auto piece, Vec subkeys) WB_LAMBDA { piece.write(k_, subkeys); });
    E_IV_ = K_.forward(IV_ ^ k(0));
  }

  void encrypt(Messages messages) const {
    for_each_group(messages, [&](Messages group) { encrypt_group(group); });
  }

  void decrypt(Messages messages) const {
    for_each_group(messages, [&](Messages group) { decrypt_group(group); });
  }

 private:
  // The first layer of encryption, for one sector of m blocks.
  struct FirstLayer {
    Block sum;   // of X[0] to X[m - 2], which are in the output buffer
    Block last;  // X[m - 1]
  };
  using FirstLayers = std::array<FirstLayer, kMostChains>;
  using Pairs = std::array<Block, 2 * kMostChains>;

  static size_t table_bytes(size_t longest) { return round_up(longest + kBlockBytes, sizeof(Vec)); }
  static size_t last_block(const Message& m) { return m.bytes - kBlockBytes; }
  static size_t middle_block(const Message& m) { return m.bytes / kBlockBytes / 2 * kBlockBytes; }

  // The subkey of the block at `offset`.
  [[nodiscard]] Block k(size_t offset) const { return load(k_ + offset); }

  // For each sector, E(m, T) and then the encryption of the plaintext block at `offset_of(sector)`.
  [[nodiscard]] Pairs encrypt_tweak_and_block(Messages group, size_t offset_of(const Message&)) const {
    Pairs pairs;
    for (size_t i = 0; i < group.size(); ++i) {
      const Message& m = group[i];
      pairs[2 * i] = load(m.tweak) ^ k(m.bytes);
      pairs[2 * i + 1] = load(m.in + offset_of(m)) ^ k(offset_of(m));
    }
    cipher_each(K_.forward, pairs.data(), 2 * group.size());
    return pairs;
  }

  void encrypt_group(Messages group) const {
    const Pairs pairs = encrypt_tweak_and_block(group, last_block);
    FirstLayers layers;
    for (size_t i = 0; i < group.size(); ++i) {
      const Message& m = group[i];
      const Block sum = wcfb_from_plaintext(K_.forward, k_, m.in, m.out, last_block(m));
      layers[i] = {sum, pairs[2 * i + 1] ^ pairs[2 * i]};
    }
    mix_and_chain(group, layers);
  }

  void mix_and_chain(Messages group, const FirstLayers& layers) const {
    const size_t count = group.size();
    // Once X[0] is XORed into X[m - 1], the sum of X[1] to X[m - 1] is what the sum of all was before.
    std::array<Block, kMostChains> mixed;
    for (size_t i = 0; i < count; ++i) mixed[i] = layers[i].sum ^ layers[i].last ^ k(group[i].bytes);
    cipher_each(K_.forward, mixed.data(), count);

    std::array<CipherChain, kMostChains> chains;
    for (size_t i = 0; i < count; ++i) {
      const Message& m = group[i];
      store(m.out + last_block(m), layers[i].last ^ load(m.out));
      chains[i] = {m.out, m.out, last_block(m), E_IV_ ^ mixed[i]};
    }
    run_chains(WcfbToCiphertext<Cipher>{K_.forward, k_}, {chains.data(), count});
    for (size_t i = 0; i < count; ++i) xor_into(group[i].out + last_block(group[i]), chains[i].state);
  }

  void decrypt_group(Messages group) const {
    const size_t count = group.size();
    Pairs pairs;
    for (size_t i = 0; i < count; ++i) {
      const Message& m = group[i];
      const Block sum = wcfb_from_ciphertext(K_.forward, k_, IV_, m.in, m.out, m.bytes);
      pairs[2 * i] = load(m.tweak) ^ k(m.bytes);
      pairs[2 * i + 1] = sum ^ load(m.out) ^ k(m.bytes);
    }
    cipher_each(K_.forward, pairs.data(), 2 * count);

    std::array<CipherChain, kMostChains> chains;
    for (size_t i = 0; i < count; ++i) {
      const Message& m = group[i];
      xor_into(m.out, pairs[2 * i + 1]);
      xor_into(m.out + last_block(m), load(m.out));
      chains[i] = {m.out, m.out, m.bytes, pairs[2 * i] ^ k(m.bytes)};
    }
    run_chains(WcfbToPlaintext<Inverse>{K_.inverse, k_}, {chains.data(), count});
  }

  static void xor_into(uint8_t* place, Block block) { store(place, load(place) ^ block); }

  // The shortcuts: the paper's section 4. Each takes the first layer's E(i, P[i]) from a cache, which all
  // the sectors of a batch share. E(m, T) is never cached, since a shortcut must serve any tweak.

  static const Message& longest_of(Messages messages) {
    return *std::ranges::max_element(messages, {}, &Message::bytes);
  }

  void fill_cache(uint8_t* cache, const uint8_t* P, size_t bytes) const {
    for (size_t i = 0; i < bytes; i += kBlockBytes) store(cache + i, K_.forward(load(P + i) ^ k(i)));
  }

  void prepare_zero_sectors(Messages messages) {
    if (messages.empty()) return;
    for (const Message& m : messages) std::memset(m.out, 0, m.bytes);
    const Message& model = longest_of(messages);
    fill_cache(zero_cache_, model.out, model.bytes);
  }

  // m + 1 cipher calls.
  void encrypt_zero_sectors(Messages messages) {
    for_each_group(messages, [&](Messages group) {
      std::array<Block, kMostChains> P_m;
      for (size_t i = 0; i < group.size(); ++i) P_m[i] = load(group[i].tweak) ^ k(group[i].bytes);
      cipher_each(K_.forward, P_m.data(), group.size());
      FirstLayers layers;
      for (size_t i = 0; i < group.size(); ++i) layers[i] = cached_layer(zero_cache_, group[i], P_m[i]);
      mix_and_chain(group, layers);
    });
  }

  // Each plaintext becomes the longest one, cut to its own length, with the middle block inverted.
  void prepare_updates(Messages messages) {
    if (messages.empty()) return;
    const Message& model = longest_of(messages);
    fill_cache(sector_cache_, model.in, model.bytes);
    for (const Message& m : messages) std::memmove(m.out, model.in, m.bytes);
    for (const Message& m : messages) xor_into(m.out + middle_block(m), ~Block{});
  }

  // m + 2 cipher calls.
  void encrypt_updates(Messages messages) {
    for_each_group(messages, [&](Messages group) {
      const Pairs pairs = encrypt_tweak_and_block(group, middle_block);
      FirstLayers layers;
      for (size_t i = 0; i < group.size(); ++i) {
        const Message& m = group[i];
        const Block change = load(sector_cache_ + middle_block(m)) ^ pairs[2 * i + 1];
        layers[i] = cached_layer(sector_cache_, m, pairs[2 * i]);
        layers[i].sum ^= change;
        xor_into(m.out + middle_block(m), change);
      }
      mix_and_chain(group, layers);
    });
  }

  static FirstLayer cached_layer(const uint8_t* cache, const Message& m, Block P_m) {
    return {wcfb_from_cache(cache, m.in, m.out, last_block(m)), load(cache + last_block(m)) ^ P_m};
  }

  Permutation K_;
  Block IV_, E_IV_;
  uint8_t *k_, *zero_cache_, *sector_cache_;

 public:
  static constexpr std::array kShortcuts{
      Shortcut<Wcfb>{"zero-sector", &Wcfb::prepare_zero_sectors, &Wcfb::encrypt_zero_sectors},
      Shortcut<Wcfb>{"one-block-update", &Wcfb::prepare_updates, &Wcfb::encrypt_updates},
  };
};

// Stands in for AES, to time the rest of the mode: the paper's Appendix D.
class XorWithKey {
 public:
  static constexpr size_t kKeyBytes = kBlockBytes;

  void set_key(const uint8_t* key) { key_ = load(key); }

  [[nodiscard]] Block operator()(Block block) const { return block ^ key_; }

  template <class V, size_t N>
  WB_INLINE void operator()(std::array<V, N>& vectors) const {
    unroll<N>([&](auto i) WB_LAMBDA { vectors[i] ^= broadcast<V>(key_); });
  }

 private:
  Block key_;
};

struct NullPermutation {
  XorWithKey forward, inverse;

  void set_key(const uint8_t* key) {
    forward.set_key(key);
    inverse.set_key(key);
  }
};

template <size_t KeyBits>
using WcfbAes = Wcfb<AesPermutation<KeyBits>>;
using WcfbNull = Wcfb<NullPermutation>;

}  // namespace wb::WB_BACKEND
