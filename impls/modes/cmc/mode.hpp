// CMC (Halevi and Rogaway, CRYPTO 2003), reconstructed. A 16-byte tweak; messages of two or more whole
// blocks. The first layer is serial in both directions, so a batch is interleaved.
#pragma once

#include "primitives/cbc.hpp"
#include "primitives/cipher_pass.hpp"
#include "primitives/doubling.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
class Cmc {
 public:
  void set_key(const KeySetup& setup) {
    data_.set_key(setup.key);
    tweak_.set_key(setup.key + KeyBits / 8);
  }

  void encrypt(Messages messages) const {
    for_each_group(messages, [&](Messages group) { apply(data_.forward, group); });
  }

  void decrypt(Messages messages) const {
    for_each_group(messages, [&](Messages group) { apply(data_.inverse, group); });
  }

 private:
  void apply(const auto& aes, Messages group) const {
    const size_t count = group.size();
    std::array<Block, kMostChains> T;
    for (size_t i = 0; i < count; ++i) T[i] = load(group[i].tweak);
    cipher_each(tweak_, T.data(), count);

    std::array<CipherChain, kMostChains> chains;
    for (size_t i = 0; i < count; ++i) chains[i] = {group[i].in, group[i].out, group[i].bytes, T[i]};
    cbc_chain(aes, {chains.data(), count});

    for (size_t i = 0; i < count; ++i) {
      const Message& m = group[i];
      const Block M = reverse_bytes(times_x(reverse_bytes(load(m.out) ^ chains[i].state)));
      mirror_and_mask(m.out, m.bytes, M);
      cbc_unchain(aes, T[i], m.out, m.out, m.bytes);
    }
  }

  // Reverses the order of the blocks, and XORs M into each.
  static void mirror_and_mask(uint8_t* data, size_t bytes, Block M) {
    const Vec mask = broadcast(M);
    for (; bytes >= 2 * sizeof(Vec); data += sizeof(Vec), bytes -= 2 * sizeof(Vec)) {
      uint8_t* last = data + bytes - sizeof(Vec);
      const Vec first = load<Vec>(data);
      store(data, reverse_lanes(load<Vec>(last)) ^ mask);
      store(last, reverse_lanes(first) ^ mask);
    }
    for (size_t offset = 0; 2 * offset < bytes; offset += kBlockBytes) {
      uint8_t* last = data + bytes - kBlockBytes - offset;
      const Block first = load(data + offset);
      store(data + offset, load(last) ^ M);
      store(last, first ^ M);
    }
  }

  AesPermutation<KeyBits> data_;
  Aes<KeyBits> tweak_;
};

}  // namespace wb::WB_BACKEND
