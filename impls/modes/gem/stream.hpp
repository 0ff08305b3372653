// XORs a key stream in, and hashes the output over GF(2^256) between the cipher's rounds.
//
// The stream is a Source, as keystream.hpp describes. That file's loop hashes vector by vector, but this
// field's elements come in pairs of vectors, and a reduction costs too much to do for every batch.
#pragma once

#include <algorithm>

#include "modes/gem/hash.hpp"

namespace wb::WB_BACKEND {

// The next batch of the stream. Meanwhile, adds `data_vec(i)` to the sum as its vector `first + i`, part by
// part.
template <class Source>
WB_INLINE auto next_batch_while_adding(Source& source, Gf256Sum& sum, size_t first, auto data_vec) {
  constexpr size_t kVecs = Source::kBatch / 2;
  constexpr size_t kJobs = Gf256Sum::kParts * kVecs;
  return source.template next<Source::kBatch>([&](auto step) WB_LAMBDA {
    unroll<kJobs>([&](auto job) WB_LAMBDA {
      if constexpr (job * Source::kSteps / kJobs == step) {
        sum.add_part<job / kVecs>(first + job % kVecs, data_vec(job % kVecs));
      }
    });
  });
}

// out = in ^ stream. Returns `hash.finish(state, out, bytes, bytes)`.
// A short message takes a whole batch too, which is hardly slower than one block's latency.
template <class Source>
WB_INLINE Gf256 xor_stream_and_finish(Source& source, const uint8_t* in, uint8_t* out, size_t bytes,
                                      const GemHash& hash, Gf256 state) {
  constexpr size_t kBatch = Source::kBatch;
  constexpr size_t kBatchBytes = kBatch * sizeof(Vec);
  constexpr size_t kVecs = kBatchBytes / GemHash::kVecBytes;
  static_assert(kBatch % 2 == 0 && kVecs <= GemHash::kGroupVecs);

  size_t left = bytes;
  auto stream = source.template next<kBatch>(NoWork());
  while (left > kBatchBytes) {
    const size_t group_vecs = std::min((left - 1) / kBatchBytes, GemHash::kGroupVecs / kVecs) * kVecs;
    Gf256Sum sum = hash.group(group_vecs * kLanes);
    Gf256Vec carried = widen_element(state);
    for (size_t first = 0; first < group_vecs; first += kVecs) {
      unroll<kBatch>([&](auto i) WB_LAMBDA {
        store(out + i * sizeof(Vec), load<Vec>(in + i * sizeof(Vec)) ^ stream[i]);
      });
      forget_memory();
      stream = next_batch_while_adding(source, sum, first, [&](size_t i) WB_LAMBDA {
        return i == 0 ? xor_pairs(GemHash::load_vec(out, 0), carried) : GemHash::load_vec(out, i);
      });
      carried = {};
      in += kBatchBytes;
      out += kBatchBytes;
      left -= kBatchBytes;
    }
    state = sum.reduce();
  }
  unroll<kBatch>([&](auto i)
                     WB_LAMBDA { store_within(out, left, i, load_within<Vec>(in, left, i) ^ stream[i]); });
  return hash.finish(state, out, left, bytes);
}

}  // namespace wb::WB_BACKEND
