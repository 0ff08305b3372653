// SHA-256's compression function on the x86 SHA extensions.
#include "primitives/sha256.hpp"

namespace wb::WB_BACKEND {
namespace {

// Takes its two rounds' W + K from the low half of `inputs`, and returns the new `abef`.
WB_INLINE Sha256Words two_rounds(Sha256Words cdgh, Sha256Words abef, Sha256Words inputs) {
  return as<uint32_t>(_mm_sha256rnds2_epu32(raw(cdgh), raw(abef), raw(inputs)));
}

// The four words of the schedule that follow these sixteen.
WB_INLINE Sha256Words next_words(const Sha256Block& W) {
  const Sha256Words partial =
      as<uint32_t>(_mm_sha256msg1_epu32(raw(W[0]), raw(W[1]))) + shuffle<1, 2, 3, 4>(W[2], W[3]);
  return as<uint32_t>(_mm_sha256msg2_epu32(raw(partial), raw(W[3])));
}

}  // namespace

Sha256State sha256_compress(const Sha256State& state, const Sha256Block& block) {
  // The instructions' order, named from the highest word down.
  Sha256Words abef = shuffle<5, 4, 1, 0>(state[0], state[1]);
  Sha256Words cdgh = shuffle<7, 6, 3, 2>(state[0], state[1]);
  Sha256Block W = block;
  unroll<16>([&](auto i) WB_LAMBDA {
    const Sha256Words inputs = W[0] + load<Sha256Words>(&kSha256RoundConstants[4 * i]);
    // Two rounds make the old `abef` the new `cdgh`, so the two trade places, and then trade back.
    cdgh = two_rounds(cdgh, abef, inputs);
    abef = two_rounds(abef, cdgh, swap_halves(inputs));
    W = {W[1], W[2], W[3], next_words(W)};
  });
  return {state[0] + shuffle<3, 2, 7, 6>(abef, cdgh), state[1] + shuffle<1, 0, 5, 4>(abef, cdgh)};
}

}  // namespace wb::WB_BACKEND
