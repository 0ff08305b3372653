#include "modes/hctr2/layer.hpp"

#include "primitives/counters.hpp"
#include "primitives/keystream.hpp"
#include "primitives/lanes.hpp"

namespace wb::WB_BACKEND {
namespace {

// A Source for keystream.hpp: XCTR's stream, after a block that turns the message's first into zeros.
template <size_t KeyBits>
struct WholeMessageStream {
  using Xctr = XorCounterStream<Aes<KeyBits>, std::endian::little>;
  static constexpr size_t kBatch = Xctr::kBatch, kSteps = Xctr::kSteps;

  Xctr xctr;
  Block first_block;
  bool started = false;

  template <size_t N>
  WB_INLINE std::array<Vec, N> next(auto&& between) {
    auto stream = xctr.template next<N>(between);
    if (!std::exchange(started, true))
      stream[0] = pick_lanes<lane_replaced<0>>(stream[0], widen(first_block));
    return stream;
  }
};

}  // namespace

template <size_t KeyBits>
Block Hctr2Layer<KeyBits>::stream_and_hash(Block MM_L, Block UU, Block head, const Message& m) const {
  assume(m.bytes >= kBlockBytes);
  const WholeMessageStream<KeyBits> stream{{aes, LateSum{MM_L, UU}}, load(m.in)};
  return xor_stream_and_hash(stream, m.in, m.out, m.bytes, hash, head);
}

template Block Hctr2Layer<128>::stream_and_hash(Block, Block, Block, const Message&) const;
template Block Hctr2Layer<256>::stream_and_hash(Block, Block, Block, const Message&) const;

}  // namespace wb::WB_BACKEND
