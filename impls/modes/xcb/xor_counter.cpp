#include "modes/xcb/xor_counter.hpp"

#include "primitives/counters.hpp"
#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {

Block xor_counter_and_hash(const Aes<128>& aes, Block seed, const uint8_t* in, uint8_t* out, size_t bytes,
                           const Ghash& hash, Block state, Ghash::Trailer trailer) {
  const XorCounterStream<Aes<128>, std::endian::big> stream(aes, seed);
  return xor_stream_and_hash(stream, in, out, bytes, hash, state, trailer);
}

}  // namespace wb::WB_BACKEND
