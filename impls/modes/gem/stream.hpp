// XORs a key stream in, and hashes the output over GF(2^256) between the cipher's rounds.
//
// The stream is a Source, as keystream.hpp describes. That file's loop hashes vector by vector, but this
// field's elements come in pairs of vectors, and its nine sums do not fit the registers beside a batch of
// AES.
#pragma once

#include "modes/gem/hash.hpp"
#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {

// The next batch of the stream. Meanwhile, hashes the batch at `data` into `state`, part by part.
template <class Source>
WB_INLINE auto next_batch_while_hashing(Source& source, const GemHash& hash, Gf256& state,
                                        const uint8_t* data) {
  static_assert(Source::kBatch % 2 == 0);
  constexpr size_t kVecs = Source::kBatch / 2;
  constexpr size_t kJobs = Gf256Sum::kParts * kVecs;
  constexpr size_t kAddSteps = Source::kSteps - 1;  // the last step reduces
  Gf256Sum sum = hash.group(kVecs * kLanes);
  return source.template next<Source::kBatch>([&](auto step) WB_LAMBDA {
    unroll<kJobs>([&](auto job) WB_LAMBDA {
      if constexpr (job * kAddSteps / kJobs == step) {
        constexpr size_t kVec = kVecs - 1 - job % kVecs;
        const Gf256Vec X = GemHash::load_vec(data, kVec);
        sum.add_part<job / kVecs>(kVec, kVec == 0 ? GemHash::with_state(X, state) : X);
      }
    });
    if constexpr (step == kAddSteps) state = sum.reduce();
  });
}

// out = in ^ stream. Returns `hash.finish(state, out, bytes, bytes)`.
// A short message takes a whole batch too, which is hardly slower than one block's latency.
template <class Source>
WB_INLINE Gf256 xor_stream_and_finish(Source& source, const uint8_t* in, uint8_t* out, size_t bytes,
                                      const GemHash& hash, Gf256 state) {
  constexpr size_t kBatch = Source::kBatch;
  constexpr size_t kBatchBytes = kBatch * sizeof(Vec);
  size_t left = bytes;
  auto stream = source.template next<kBatch>(NoWork());
  for (; left > kBatchBytes; in += kBatchBytes, out += kBatchBytes, left -= kBatchBytes) {
    unroll<kBatch>(
        [&](auto i) WB_LAMBDA { store(out + i * sizeof(Vec), load<Vec>(in + i * sizeof(Vec)) ^ stream[i]); });
    if constexpr (kHasClmul) {
      stream = next_batch_while_hashing(source, hash, state, out);
    } else {
      stream = source.template next<kBatch>(NoWork());
    }
  }
  unroll<kBatch>([&](auto i)
                     WB_LAMBDA { store_within(out, left, i, load_within<Vec>(in, left, i) ^ stream[i]); });
  const size_t unhashed = kHasClmul ? left : bytes;
  return hash.finish(state, out + left - unhashed, unhashed, bytes);
}

}  // namespace wb::WB_BACKEND
