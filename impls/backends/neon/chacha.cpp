// ChaCha for 32-bit NEON, whose sixteen registers would hold a state of four blocks and nothing else.
//
// Two quarter rounds run in step, so two words of the third row are idle, and wait in memory. The next two
// quarter rounds after a change of slant use the same pair, so the pairs trade places only once a round.
#ifdef __aarch64__
#include "primitives/chacha.cpp"  // NOLINT(bugprone-suspicious-include)
#else

#include "primitives/chacha_layouts.hpp"

namespace wb::WB_BACKEND {
namespace {

using namespace chacha;

constexpr size_t kBatchBytes = 4 * kRowsBytes;
using Batch = std::array<Words, 16>;

// Words 0 to 7 are in q0 to q7, and 12 to 15 in q10 to q13. q8 and q9 take turns for 8 and 9, and 10 and 11.
// q14 and q15 are spare. Compilers spill several times as much, so this is in assembly.
[[gnu::noinline]] void xor_batch(int rounds, const Batch& initial, const uint8_t* in, uint8_t* out) {
  alignas(16) std::array<Words, 2> words_8_9;
  alignas(16) std::array<Words, 2> words_10_11{initial[10], initial[11]};
  const Words* next = initial.data();
  asm volatile(R"(
    @ a += b and d = (d ^ a) <<< bits, and the same for a second quarter round.
    .macro wb_step bits, a, b, d, a2, b2, d2
      vadd.i32 \a, \a, \b
      vadd.i32 \a2, \a2, \b2
      veor q14, \d, \a
      veor q15, \d2, \a2
      .if \bits == 16
        vrev32.16 \d, q14
        vrev32.16 \d2, q15
      .else
        vshl.i32 \d, q14, #\bits
        vshl.i32 \d2, q15, #\bits
        vsri.32 \d, q14, #32 - \bits
        vsri.32 \d2, q15, #32 - \bits
      .endif
    .endm

    .macro wb_two_quarters a, b, d, a2, b2, d2
      wb_step 16, \a, \b, \d, \a2, \b2, \d2
      wb_step 12, q8, \d, \b, q9, \d2, \b2
      wb_step 8, \a, \b, \d, \a2, \b2, \d2
      wb_step 7, q8, \d, \b, q9, \d2, \b2
    .endm

    @ Adds the initial words to a row, and transposes it. The last four arguments are halves of the first four.
    .macro wb_finish a, b, c, d, a_high, b_high, c_low, d_low
      vld1.32 {q14, q15}, [%[next]]!
      vadd.i32 \a, \a, q14
      vadd.i32 \b, \b, q15
      vld1.32 {q14, q15}, [%[next]]!
      vadd.i32 \c, \c, q14
      vadd.i32 \d, \d, q15
      vtrn.32 \a, \b
      vtrn.32 \c, \d
      vswp \a_high, \c_low
      vswp \b_high, \d_low
    .endm

    @ 32 bytes, and then on to the same place in the next block.
    .macro wb_xor first, second
      vld1.8 {q14, q15}, [%[in]], %[stride]
      veor q14, q14, \first
      veor q15, q15, \second
      vst1.8 {q14, q15}, [%[out]], %[stride]
    .endm

    vldm %[next]!, {q0-q7}
    vld1.32 {q8, q9}, [%[next]]
    add %[next], %[next], #64
    vldm %[next], {q10-q13}
    sub %[next], %[next], #192
  1:
    wb_two_quarters q0, q4, q10, q1, q5, q11
    vst1.32 {q8, q9}, [%[words_8_9]:128]
    vld1.32 {q8, q9}, [%[words_10_11]:128]
    wb_two_quarters q2, q6, q12, q3, q7, q13
    wb_two_quarters q0, q5, q13, q1, q6, q10
    vst1.32 {q8, q9}, [%[words_10_11]:128]
    vld1.32 {q8, q9}, [%[words_8_9]:128]
    wb_two_quarters q2, q7, q11, q3, q4, q12
    subs %[rounds], %[rounds], #2
    bgt 1b

    wb_finish q0, q1, q2, q3, d1, d3, d4, d6
    wb_finish q4, q5, q6, q7, d9, d11, d12, d14
    wb_xor q0, q4
    wb_xor q1, q5
    wb_xor q2, q6
    wb_xor q3, q7
    vld1.32 {q0, q1}, [%[words_10_11]:128]
    sub %[in], %[in], #224
    sub %[out], %[out], #224
    wb_finish q8, q9, q0, q1, d17, d19, d0, d2
    wb_finish q10, q11, q12, q13, d21, d23, d24, d26
    wb_xor q8, q10
    wb_xor q9, q11
    wb_xor q0, q12
    wb_xor q1, q13

    .purgem wb_step
    .purgem wb_two_quarters
    .purgem wb_finish
    .purgem wb_xor
  )"
               : [rounds] "+&r"(rounds), [next] "+&r"(next), [in] "+&r"(in), [out] "+&r"(out)
               : [words_8_9] "r"(&words_8_9), [words_10_11] "r"(&words_10_11), [stride] "r"(kRowsBytes)
               : "cc", "memory", "q0", "q1", "q2", "q3", "q4", "q5", "q6", "q7", "q8", "q9", "q10", "q11",
                 "q12", "q13", "q14", "q15");
}

}  // namespace

void chacha_xor(int rounds, const ChaChaKey& key, uint64_t nonce, const uint8_t* in, uint8_t* out,
                size_t bytes) {
  State state = state_of(key, Block{0, nonce});
  if (bytes > 2 * kRowsBytes) {
    Batch initial;
    unroll<16>([&](auto i) WB_LAMBDA { initial[i] = Words{} + state[i / 4][i % 4]; });
    // With a 32-bit `size_t`, the counter fits its low word.
    initial[12] = Words{0, 1, 2, 3};
    for (; bytes >= kBatchBytes; in += kBatchBytes, out += kBatchBytes, bytes -= kBatchBytes) {
      xor_batch(rounds, initial, in, out);
      initial[12] += 4;
    }
    if (bytes > 2 * kRowsBytes) {
      std::array<uint8_t, kBatchBytes> last{};
      std::memcpy(last.data(), in, bytes);
      xor_batch(rounds, initial, last.data(), last.data());
      std::memcpy(out, last.data(), bytes);
      return;
    }
    state[3][0] = initial[12][0];
  }
  xor_tail(rounds, state, in, out, bytes);
}

// By rows, since sixteen words do not fit the integer registers.
ChaChaKey hchacha(int rounds, const ChaChaKey& key, Block nonce) {
  std::array<Rows, 1> x{state_of(key, nonce)};
  permute_rows(rounds, x);
  return {as<uint64_t>(x[0][0]), as<uint64_t>(x[0][3])};
}

}  // namespace wb::WB_BACKEND

#endif
