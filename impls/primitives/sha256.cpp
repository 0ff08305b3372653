#include "primitives/sha256.hpp"

namespace wb::WB_BACKEND {
namespace {

using std::rotr;

uint32_t big_sigma0(uint32_t x) { return rotr(x, 2) ^ rotr(x, 13) ^ rotr(x, 22); }
uint32_t big_sigma1(uint32_t x) { return rotr(x, 6) ^ rotr(x, 11) ^ rotr(x, 25); }
uint32_t small_sigma0(uint32_t x) { return rotr(x, 7) ^ rotr(x, 18) ^ x >> 3; }
uint32_t small_sigma1(uint32_t x) { return rotr(x, 17) ^ rotr(x, 19) ^ x >> 10; }

uint32_t choose(uint32_t x, uint32_t y, uint32_t z) { return z ^ (x & (y ^ z)); }
uint32_t majority(uint32_t x, uint32_t y, uint32_t z) { return y ^ ((x ^ y) & (y ^ z)); }

}  // namespace

Sha256State sha256_compress(const Sha256State& state, const Sha256Block& block) {
  auto W = load<std::array<uint32_t, 16>>(&block);  // W_t is at t mod 16
  auto variables = load<std::array<uint32_t, 8>>(&state);
  for (size_t first = 0; first < kSha256RoundConstants.size(); first += W.size()) {
    unroll<16>([&](auto t) WB_LAMBDA {
      if (first > 0) W[t] += small_sigma1(W[(t + 14) % 16]) + W[(t + 9) % 16] + small_sigma0(W[(t + 1) % 16]);
      const auto [a, b, c, d, e, f, g, h] = variables;
      const uint32_t T1 = h + kSha256RoundConstants[first + t] + W[t] + choose(e, f, g) + big_sigma1(e);
      const uint32_t T2 = big_sigma0(a) + majority(a, b, c);
      variables = {T1 + T2, a, b, c, d + T1, e, f, g};
    });
  }
  const auto [a, b, c, d, e, f, g, h] = variables;
  return {state[0] + Sha256Words{a, b, c, d}, state[1] + Sha256Words{e, f, g, h}};
}

}  // namespace wb::WB_BACKEND
