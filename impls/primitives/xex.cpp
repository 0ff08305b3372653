#include "primitives/xex.hpp"

#include "primitives/doubling.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits, Direction D>
Block xex(const Aes<KeyBits, D>& aes, Block mask, const uint8_t* in, uint8_t* out, size_t bytes) {
  constexpr size_t kBatchBytes = kInFlight * sizeof(Vec);
  // Between the rounds, x86's multiplies overlap with AES. On Arm that would only cost a copy of each mask.
  constexpr bool kAdvancesEarly = sizeof(Simd) > kBlockBytes;
  DoublingMasks masks(mask);
  for (; bytes > kBatchBytes; in += kBatchBytes, out += kBatchBytes, bytes -= kBatchBytes) {
    std::array<Vec, kInFlight> x, used;
    unroll<kInFlight>([&](auto i) WB_LAMBDA { x[i] = load<Vec>(in + i * sizeof(Vec)) ^ masks[i]; });
    aes(x, [&](auto step) WB_LAMBDA {
      if constexpr (kAdvancesEarly && step < kInFlight) {
        used[step] = masks[step];
        masks.advance(step);
      }
    });
    unroll<kInFlight>([&](auto i) WB_LAMBDA {
      store(out + i * sizeof(Vec), x[i] ^ (kAdvancesEarly ? used[i] : masks[i]));
    });
    if constexpr (!kAdvancesEarly) unroll<kInFlight>([&](auto i) WB_LAMBDA { masks.advance(i); });
  }

  std::array<Block, kInFlight * kLanes> last_masks;
  with_batch_for<kInFlight>(bytes, [&](auto n) WB_LAMBDA {
    std::array<Vec, n> x;
    unroll<n>([&](auto i) WB_LAMBDA { x[i] = load_within<Vec>(in, bytes, i) ^ masks[i]; });
    aes(x);
    unroll<n>([&](auto i) WB_LAMBDA {
      store_within(out, bytes, i, x[i] ^ masks[i]);
      store(&last_masks[i * kLanes], masks[i]);
    });
  });
  return last_masks[bytes / kBlockBytes - 1];
}

template Block xex(const Aes<128>&, Block, const uint8_t*, uint8_t*, size_t);
template Block xex(const Aes<256>&, Block, const uint8_t*, uint8_t*, size_t);
template Block xex(const InverseAes<128>&, Block, const uint8_t*, uint8_t*, size_t);
template Block xex(const InverseAes<256>&, Block, const uint8_t*, uint8_t*, size_t);

}  // namespace wb::WB_BACKEND
