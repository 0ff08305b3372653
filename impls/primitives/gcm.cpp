#include "primitives/gcm.hpp"

#include "primitives/counters.hpp"
#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {
namespace {

// `ctr32_and_hash`, but of the input. That is there from the start, so each batch hides its own hashing.
WB_INLINE Block hash_and_ctr32(const Aes<256>& aes, Block first, const uint8_t* in, uint8_t* out,
                               size_t bytes, const Ghash& hash, Block state, Ghash::Trailer trailer) {
  constexpr size_t kBatchBytes = Gcm::kBatchBytes;
  CounterStream source{aes, Counter32(first)};
  for (; bytes >= kBatchBytes; in += kBatchBytes, out += kBatchBytes, bytes -= kBatchBytes) {
    xor_batch(next_batch_while_hashing(source, hash, state, in), in, out);
  }
  state = hash.absorb(state, in, bytes, trailer);
  if (bytes > 0) ctr32(aes, lane(source.counter.next(), 0), in, out, bytes);
  return state;
}

}  // namespace

void Gcm::set_key(Block low, Block high, size_t hashed_bytes) {
  aes_.set_key(low, high);
  hash_.set_key(aes_(Block{}), hashed_bytes);
}

template <Direction D>
Block Gcm::crypt(Block J0, const Message& m, std::span<const Block> lead) const {
  const Block mask = aes_(J0);
  const Block first = counter_after(J0, 1 + lead.size());
  const Block trailer = lengths(m.aad_bytes, m.bytes + lead.size_bytes());
  const Block state =
      m.aad_bytes > 0 || !lead.empty() ? hash_.absorb(Block{}, m.aad, m.aad_bytes, lead) : Block{};
  if constexpr (D == Direction::kEncrypt) {
    return mask ^ ctr32_and_hash(aes_, first, m.in, m.out, m.bytes, hash_, state, {&trailer, 1});
  } else {
    return mask ^ hash_and_ctr32(aes_, first, m.in, m.out, m.bytes, hash_, state, {&trailer, 1});
  }
}

template Block Gcm::crypt<Direction::kEncrypt>(Block, const Message&, std::span<const Block>) const;
template Block Gcm::crypt<Direction::kDecrypt>(Block, const Message&, std::span<const Block>) const;

}  // namespace wb::WB_BACKEND
