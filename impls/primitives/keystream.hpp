// The loop of every counter-like mode: XOR a key stream in, and hash the output between the cipher's rounds.
//
// A Source yields the stream. It has:
//   kBatch             vectors in a full batch
//   kSteps             how often `next` calls `between`
//   next<N>(between)   the next N vectors; a call with N < kBatch is the last
// A Hash has `State`, `Trailer` and `Group`, as PolyHash does.
//
// A tail is rounded up to a batch of N, N/2 ... 1 vectors: a 512-byte sector less one block is the usual
// case, and one full batch is quicker than several short ones in a row.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

// Stands in where a stream is not hashed.
struct NoHash {
  struct State {};
  using Trailer = std::span<const Block>;

  struct Group {
    Group(const NoHash& /*hash*/, State /*state*/, size_t /*blocks*/) {}
    void add(Vec /*data*/, size_t /*blocks*/ = kLanes) {}
    static State finish(Trailer /*trailer*/ = {}) { return {}; }
  };
};

// Ones in the first `bytes` bytes.
WB_INLINE Vec leading_bytes_mask(size_t bytes) {
  static constexpr auto kOnesThenZeros = [] {
    std::array<uint8_t, 2 * sizeof(Vec)> table{};
    for (size_t i = 0; i < sizeof(Vec); ++i) table[i] = 0xff;
    return table;
  }();
  return load<Vec>(&kOnesThenZeros[sizeof(Vec) - bytes]);
}

// The next full batch of the stream. Meanwhile, hashes the batch at `data` into `state`.
template <class Source, class Hash>
WB_INLINE auto next_batch_while_hashing(Source& source, const Hash& hash, typename Hash::State& state,
                                        const uint8_t* data) {
  constexpr size_t kBatch = Source::kBatch;
  constexpr size_t kAddSteps = Source::kSteps - 1;  // the last step reduces
  typename Hash::Group group(hash, state, kBatch * kLanes);
  constexpr bool kByPairs = kBatch % 2 == 0 && requires { group.add_pair(data); };
  return source.template next<kBatch>([&](auto step) WB_LAMBDA {
    unroll<kBatch>([&](auto i) WB_LAMBDA {
      if constexpr (i * kAddSteps / kBatch == step) {
        if constexpr (!kByPairs) {
          group.add(load<Vec>(data + i * sizeof(Vec)));
        } else if constexpr (i % 2 == 0) {
          group.add_pair(data + i * sizeof(Vec));
        }
      }
    });
    if constexpr (step == kAddSteps) state = group.finish();
  });
}

// out = in ^ stream. Returns `hash.absorb(state, out, bytes, trailer)`.
template <class Source, class Hash>
WB_INLINE typename Hash::State xor_stream_and_hash(Source source, const uint8_t* in, uint8_t* out,
                                                   size_t bytes, const Hash& hash, typename Hash::State state,
                                                   typename Hash::Trailer trailer = {}) {
  constexpr size_t kBatch = Source::kBatch;
  constexpr size_t kBatchBytes = kBatch * sizeof(Vec);
  constexpr size_t kShortBytes = kBatch / 2 * sizeof(Vec);

  std::array<Vec, kBatch> tail_stream;
  size_t unhashed = 0;  // bytes before `out`
  if (bytes > kShortBytes) {
    auto stream = source.template next<kBatch>(NoWork());
    while (bytes > kBatchBytes) {
      unroll<kBatch>([&](auto i) WB_LAMBDA {
        if constexpr (!kMovesPairs || kBatch % 2 != 0) {
          store(out + i * sizeof(Vec), load<Vec>(in + i * sizeof(Vec)) ^ stream[i]);
        } else if constexpr (i % 2 == 0) {
          const auto [first, second] = load_pair<Vec>(in + i * sizeof(Vec));
          store_pair(out + i * sizeof(Vec), first ^ stream[i], second ^ stream[i + 1]);
        }
      });
      in += kBatchBytes;
      out += kBatchBytes;
      bytes -= kBatchBytes;
      if (bytes <= kShortBytes) {
        unhashed = kBatchBytes;
        break;
      }
      stream = next_batch_while_hashing(source, hash, state, out - kBatchBytes);
    }
    unroll<kBatch>([&](auto i) WB_LAMBDA { tail_stream[i] = stream[i]; });
  }
  if constexpr (kBatch > 1) {
    if (bytes > 0 && bytes <= kShortBytes) {
      with_batch_for<kBatch / 2>(bytes, [&](auto n) WB_LAMBDA {
        const auto stream = source.template next<n>(NoWork());
        unroll<n>([&](auto i) WB_LAMBDA { tail_stream[i] = stream[i]; });
      });
    }
  }

  const size_t blocks = ceil_div(unhashed + bytes, kBlockBytes) + trailer.size();
  if (blocks == 0) return state;
  typename Hash::Group group(hash, state, blocks);
  for (; unhashed > 0; unhashed -= sizeof(Vec)) group.add(load<Vec>(out - unhashed));
  const Vec* stream = tail_stream.data();
  for (; bytes >= sizeof(Vec); in += sizeof(Vec), out += sizeof(Vec), bytes -= sizeof(Vec)) {
    const Vec text = load<Vec>(in) ^ *stream++;
    store(out, text);
    group.add(text);
  }
  if (bytes > 0) {
    const Vec text = load_partial<Vec>(in, bytes) ^ (*stream & leading_bytes_mask(bytes));
    store_partial(out, text, bytes);
    group.add(text, ceil_div(bytes, kBlockBytes));
  }
  return group.finish(trailer);
}

template <class Source>
WB_INLINE void xor_stream(Source source, const uint8_t* in, uint8_t* out, size_t bytes) {
  xor_stream_and_hash(source, in, out, bytes, NoHash(), {});
}

}  // namespace wb::WB_BACKEND
