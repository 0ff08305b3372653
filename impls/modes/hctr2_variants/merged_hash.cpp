#include "modes/hctr2_variants/merged_hash.hpp"

#include <algorithm>

#include "modes/hctr2/layer.hpp"
#include "primitives/counters.hpp"
#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {
namespace {

// end[-k] = h^k for k = 1 .. count, a multiple of kLanes. The table doubles at each step, to keep chains
// short.
void write_powers(Block h, size_t count, Block* end) {
  *(end - 1) = h;
  for (size_t k = 2; k <= kLanes; ++k) *(end - k) = dot(*(end - k + 1), h);
  for (size_t known = kLanes; known < count; known *= 2) {
    const Vec factor = broadcast(*(end - known));
    for (size_t k = kLanes; k <= known && known + k <= count; k += kLanes) {
      store(end - known - k, dot(load<Vec>(end - k), factor));
    }
  }
}

}  // namespace

void MergedPolyval::set_key(Block g, Block h, size_t blocks, uint8_t* storage) {
  auto* const sums = reinterpret_cast<Block*>(storage);
  table_ = sums;
  halves_ = table_blocks(blocks);
  Block* const halves = sums + halves_;

  // The second half holds h's powers until they are added to g's.
  write_powers(g, capacity(), sums + capacity());
  write_powers(h, capacity(), halves + capacity());
  for (size_t i = 0; i < halves_; i += kLanes) {
    const Vec sum = i < capacity() ? load<Vec>(sums + i) ^ load<Vec>(halves + i) : Vec{};
    store(sums + i, sum);
    store(halves + i, sum_of_halves(sum));
  }
}

Block xctr_and_merged_hash(const Aes<256>& aes, Block seed, const Message& m, const MergedPolyval& hash) {
  MergedPolyval::Group opening(hash, hash.begin(hctr2_hashed_blocks(m.tweak_bytes, m.bytes)));
  opening.add(widen(hctr2_lengths(m.tweak_bytes, m.bytes)), 1);
  for (size_t i = 0; i * sizeof(Vec) < m.tweak_bytes; ++i) {
    const size_t blocks_left = ceil_div(m.tweak_bytes - i * sizeof(Vec), kBlockBytes);
    opening.add(load_within<Vec>(m.tweak, m.tweak_bytes, i), std::min(blocks_left, kLanes));
  }

  const XorCounterStream<Aes<256>, std::endian::little, 1> stream(aes, seed);
  MergedPolyval::State state = xor_stream_and_hash(stream, m.in + kBlockBytes, m.out + kBlockBytes,
                                                   m.bytes - kBlockBytes, hash, opening.finish());
  if (const size_t partial = m.bytes % kBlockBytes) {
    state.sum.add(widen(hctr2_padding(partial)), load<Vec>(state.power - 1));
  }
  return fold_lanes(state.sum.reduce());
}

}  // namespace wb::WB_BACKEND
