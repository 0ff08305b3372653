#include "modes/xcb/xor_counter.hpp"

#include "primitives/counters.hpp"
#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {

Block xor_counter_and_hash(const Aes<128>& aes, Block seed, const uint8_t* in, uint8_t* out, size_t bytes,
                           const Ghash& hash, Block state, Ghash::Trailer trailer) {
  const CounterStream stream{aes, XorCounter<std::endian::big>(seed, 0)};
  return xor_stream_and_hash(stream, in, out, bytes, hash, state, trailer);
}

}  // namespace wb::WB_BACKEND
