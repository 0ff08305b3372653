// XCTR with one XOR for each counter block, where the general counter takes an addition too.
#include "primitives/xctr.hpp"

#include <algorithm>

#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {
namespace {

// A Source for keystream.hpp. A batch counts from 8 n + 1, so all but its last block are `base_` XOR 1 to 7.
template <size_t KeyBits>
class XctrStream {
 public:
  static constexpr size_t kBatch = 8;
  static constexpr size_t kSteps = Aes<KeyBits>::kSteps;

  WB_INLINE XctrStream(const Aes<KeyBits>& aes, Block seed) : aes_(aes), seed_(seed), base_(seed) {}

  template <size_t N>
  WB_INLINE std::array<Block, N> next(auto&& between) {
    std::array<Block, N> x;
    unroll<std::min(N, kBatch - 1)>([&](auto i) WB_LAMBDA {
      constexpr size_t kBit = std::bit_floor(i + 1);
      if constexpr (kBit == i + 1) {
        x[i] = base_ ^ Block{kBit, 0};
      } else {
        x[i] = x[i - kBit] ^ Block { kBit, 0 };
      }
      keep(x[i]);  // so that three constants suffice
    });
    if constexpr (N == kBatch) {
      count_ += Block{kBatch, 0};
      x[N - 1] = base_ = seed_ ^ count_;
    }
    aes_(x, between);
    return x;
  }

 private:
  const Aes<KeyBits>& aes_;
  Block seed_, base_, count_{};
};

}  // namespace

template <size_t KeyBits>
Block xctr_and_hash(const Aes<KeyBits>& aes, Block seed, const uint8_t* in, uint8_t* out, size_t bytes,
                    const Polyval& hash, Block state) {
  return xor_stream_and_hash(XctrStream<KeyBits>(aes, seed), in, out, bytes, hash, state);
}

template Block xctr_and_hash(const Aes<128>&, Block, const uint8_t*, uint8_t*, size_t, const Polyval&, Block);
template Block xctr_and_hash(const Aes<256>&, Block, const uint8_t*, uint8_t*, size_t, const Polyval&, Block);

}  // namespace wb::WB_BACKEND
