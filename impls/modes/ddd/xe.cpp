#include "modes/ddd/xe.hpp"

#include "primitives/doubling.hpp"
#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {
namespace {

// A Source for keystream.hpp.
struct XeStream {
  static constexpr size_t kBatch = kInFlight;
  static constexpr size_t kSteps = Aes<128>::kSteps;

  const Aes<128>& aes;
  Vec I;  // whitened
  DoublingMasks<> masks;

  template <size_t N>
  WB_INLINE std::array<Vec, N> next(auto&& between) {
    std::array<Vec, N> stream;
    unroll<N>([&](auto i) WB_LAMBDA {
      stream[i] = I ^ masks[i];
      if constexpr (N == kBatch) masks.advance(i);
    });
    aes.after_whitening(stream, between);
    return stream;
  }
};

}  // namespace

Block XePrf::stream_and_hash(const Start& start, const Middle& U, const Polyval& hash,
                             const HashFrame& frame) const {
  if (U.bytes == 0) return first_hash(hash, frame, U.in, 0);
  const XeStream stream{aes_, broadcast(aes_.whitened(start.I)),
                        DoublingMasks(times_x(subkey(Domain::kStream)))};
  return xor_stream_and_hash(stream, U.in, U.out, U.bytes, hash, frame.state, frame.trailer()) ^
         frame.correction;
}

}  // namespace wb::WB_BACKEND
