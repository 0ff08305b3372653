#include "primitives/chacha.hpp"

#include <algorithm>

#include "primitives/chacha_layouts.hpp"

namespace wb::WB_BACKEND {

using namespace chacha;

// A round of one state has four chains, too few where vector latency is two cycles (Zen 5, Neoverse). Such
// cores therefore take two states, even though AVX2 must then keep half of them in memory.
constexpr size_t kMostStates = sizeof(Simd) > 16 || kIsAarch64 ? 2 : 1;

void chacha_xor(int rounds, const ChaChaKey& key, uint64_t nonce, const uint8_t* in, uint8_t* out,
                size_t bytes) {
  State state{kSigma, as<uint32_t>(key[0]), as<uint32_t>(key[1]), as<uint32_t>(Block{0, nonce})};
  while (bytes > 4 * kRowsBytes) {
    constexpr size_t kSets = 4 * kMostStates;
    xor_by_words<kMostStates>(rounds, state, in, out, bytes);
    state[3] = as<uint32_t>(as<uint64_t>(state[3]) + Block{kSets * kSimdLanes, 0});
    const size_t done = std::min(bytes, kSets * kRowsBytes);
    in += done;
    out += done;
    bytes -= done;
  }
  if (bytes > 2 * kRowsBytes) {
    xor_by_words<1>(rounds, state, in, out, bytes);
  } else {
    xor_tail(rounds, state, in, out, bytes);
  }
}

// One block waits on latency alone, and integer registers have the least.
ChaChaKey hchacha(int rounds, const ChaChaKey& key, Block nonce) {
  const State state{kSigma, as<uint32_t>(key[0]), as<uint32_t>(key[1]), as<uint32_t>(nonce)};
  std::array<uint32_t, 16> x;
  unroll<16>([&](auto i) WB_LAMBDA { x[i] = state[i / 4][i % 4]; });
  permute_words<2>(rounds, x);
  const auto pair = [&](size_t i) WB_LAMBDA { return x[i] | uint64_t{x[i + 1]} << 32; };
  return {Block{pair(0), pair(2)}, Block{pair(12), pair(14)}};
}

}  // namespace wb::WB_BACKEND
