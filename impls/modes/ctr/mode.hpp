// Counter mode (NIST SP 800-38A). The tweak is the first counter block, a 128-bit big-endian integer.
#pragma once

#include "primitives/ctr32.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
class Ctr {
 public:
  void set_key(const KeySetup& setup) { aes_.set_key(setup.key); }

  // The kernel counts in 32 bits, so the message is cut wherever those carry. The counter is public.
  void encrypt(const Message& m) const {
    Block counter = load(m.tweak);
    for (size_t done = 0;; counter = after_carry(counter)) {
      const uint64_t blocks_to_carry = uint64_t{~__builtin_bswap32(as<uint32_t>(counter)[3])} + 1;
      const uint64_t bytes_to_carry = blocks_to_carry * kBlockBytes;
      const size_t left = m.bytes - done;
      if (left <= bytes_to_carry) return ctr32(aes_, counter, m.in + done, m.out + done, left);
      ctr32(aes_, counter, m.in + done, m.out + done, static_cast<size_t>(bytes_to_carry));
      done += static_cast<size_t>(bytes_to_carry);
    }
  }

  void decrypt(const Message& m) const { encrypt(m); }

 private:
  // The next multiple of 2^32.
  static Block after_carry(Block counter) {
    const Block number = reverse_bytes(counter);
    const uint64_t low = (number[0] | UINT32_MAX) + 1;
    return reverse_bytes(Block{low, number[1] + (low == 0 ? 1 : 0)});
  }

  Aes<KeyBits> aes_;
};

}  // namespace wb::WB_BACKEND
