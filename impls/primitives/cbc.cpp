#include "primitives/cbc.hpp"

#include "primitives/cipher_pass.hpp"

namespace wb::WB_BACKEND {
namespace {

template <class Cipher>
struct CbcLink {
  static constexpr bool kBackwards = false;

  const Cipher& cipher;

  template <class V, size_t N>
  WB_INLINE void operator()(std::array<V, N>& state, std::array<V, N>& data, size_t /*offset*/) const {
    unroll<N>([&](auto i) WB_LAMBDA { state[i] ^= data[i]; });
    cipher(state);
    unroll<N>([&](auto i) WB_LAMBDA { data[i] = state[i]; });
  }
};

}  // namespace

template <size_t KeyBits, Direction D>
void cbc_chain(const Aes<KeyBits, D>& aes, std::span<CipherChain> chains) {
  run_chains(CbcLink<Aes<KeyBits, D>>{aes}, chains);
}

template <size_t KeyBits, Direction D>
void cbc_unchain(const Aes<KeyBits, D>& aes, Block iv, const uint8_t* in, uint8_t* out, size_t bytes) {
  Vec previous = broadcast(iv);
  cipher_pass(
      aes, bytes, [&](auto piece) WB_LAMBDA { return piece.read(in); },
      [&](auto piece, Vec y) WB_LAMBDA {
        const Vec current = piece.read(in);
        piece.write(out, y ^ preceding_blocks(previous, current));
        previous = current;
      });
}

template void cbc_chain(const Aes<128>&, std::span<CipherChain>);
template void cbc_chain(const Aes<256>&, std::span<CipherChain>);
template void cbc_chain(const InverseAes<128>&, std::span<CipherChain>);
template void cbc_chain(const InverseAes<256>&, std::span<CipherChain>);
template void cbc_unchain(const Aes<128>&, Block, const uint8_t*, uint8_t*, size_t);
template void cbc_unchain(const Aes<256>&, Block, const uint8_t*, uint8_t*, size_t);
template void cbc_unchain(const InverseAes<128>&, Block, const uint8_t*, uint8_t*, size_t);
template void cbc_unchain(const InverseAes<256>&, Block, const uint8_t*, uint8_t*, size_t);

}  // namespace wb::WB_BACKEND
