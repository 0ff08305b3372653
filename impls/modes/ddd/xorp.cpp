#include "modes/ddd/xorp.hpp"

#include "primitives/counters.hpp"
#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {
namespace {

// The middle of a message starts at S_2.
constexpr uint64_t kFirstMiddleMask = 2;

// B || W || j, for j = first, first + 1 ...
class MaskCounter {
 public:
  WB_INLINE MaskCounter(Block input, uint64_t first)
      : input_(broadcast(input + kUnit * first) + lane_numbers(kUnit)) {}

  WB_INLINE Vec next() {
    const Vec input = input_;
    input_ += broadcast(kUnit * uint64_t{kLanes});
    keep(input_);
    return input;
  }

 private:
  static constexpr Block kUnit{0, XorpPrf::kCounterUnit};

  Vec input_;
};

using MaskStream = CounterStream<Aes<128>, MaskCounter>;

// A Source for keystream.hpp.
struct XorpStream {
  static constexpr size_t kBatch = kInFlight;
  static constexpr size_t kSteps = Aes<128>::kSteps;

  const Aes<128>& K1;
  Vec I, e0;  // I is whitened
  std::span<const Vec> ready_masks;
  MaskStream later_masks;

  template <size_t N>
  WB_INLINE std::array<Vec, N> next(auto&& between) {
    std::array<Vec, N> e;
    if (ready_masks.empty()) [[unlikely]] {
      const auto masks = later_masks.next<N>(NoWork());
      unroll<N>([&](auto i) WB_LAMBDA { e[i] = I ^ masks[i]; });
    } else {
      unroll<N>([&](auto i) WB_LAMBDA { e[i] = I ^ ready_masks[i]; });
      ready_masks = ready_masks.subspan(N);
    }
    K1.after_whitening(e, between);
    unroll<N>([&](auto i) WB_LAMBDA { e[i] ^= e0; });
    return e;
  }
};

}  // namespace

// Rounds a tail up to a batch just as xor_stream_and_hash does, so every mask that is read has been written.
Block XorpPrf::first_hash(const Polyval& hash, const HashFrame& frame, const uint8_t* U, size_t bytes) {
  constexpr size_t kBatchBytes = kInFlight * sizeof(Vec);
  MaskStream source{key_.K2, MaskCounter(stream_input_, kFirstMiddleMask)};
  size_t made = 0;
  const auto save = [&]<size_t N>(const std::array<Vec, N>& masks) WB_LAMBDA {
    unroll<N>([&](auto i) WB_LAMBDA { masks_[made + i] = masks[i]; });
    made += N;
  };

  Block state = frame.state;
  for (; bytes >= kBatchBytes && made < kMasksAhead; U += kBatchBytes, bytes -= kBatchBytes) {
    save(next_batch_while_hashing(source, hash, state, U));
  }
  if (bytes > 0 && made < kMasksAhead) {
    with_batch_for<kInFlight>(made == 0 ? bytes : kBatchBytes,
                              [&](auto n) WB_LAMBDA { save(source.next<n>(NoWork())); });
  }
  return absorb_in_flight(hash, state, U, bytes, frame.trailer()) ^ frame.correction;
}

Block XorpPrf::stream_and_hash(const Start& start, const Middle& U, const Polyval& hash,
                               const HashFrame& frame) const {
  const MaskStream later{key_.K2, MaskCounter(stream_input_, kFirstMiddleMask + kMasksAhead * kLanes)};
  const XorpStream stream{key_.K1, broadcast(key_.K1.whitened(start.I)), broadcast(start.e0), masks_, later};
  return xor_stream_and_hash(stream, U.in, U.out, U.bytes, hash, frame.state, frame.trailer()) ^
         frame.correction;
}

}  // namespace wb::WB_BACKEND
