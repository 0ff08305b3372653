// SHA-256's compression function on Arm's SHA-256 instructions, four rounds at a time.
#include "primitives/sha256.hpp"

namespace wb::WB_BACKEND {

Sha256State sha256_compress(const Sha256State& state, const Sha256Block& block) {
  auto abcd = cast<uint32x4_t>(state[0]);
  auto efgh = cast<uint32x4_t>(state[1]);
  auto W = load<std::array<uint32x4_t, 4>>(&block);
  unroll<16>([&](auto i) WB_LAMBDA {
    const uint32x4_t inputs = W[0] + vld1q_u32(&kSha256RoundConstants[4 * i]);
    const uint32x4_t before = abcd;
    abcd = vsha256hq_u32(abcd, efgh, inputs);
    efgh = vsha256h2q_u32(efgh, before, inputs);
    W = {W[1], W[2], W[3], vsha256su1q_u32(vsha256su0q_u32(W[0], W[1]), W[2], W[3])};
  });
  return {state[0] + cast<Sha256Words>(abcd), state[1] + cast<Sha256Words>(efgh)};
}

}  // namespace wb::WB_BACKEND
