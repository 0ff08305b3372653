#include "primitives/xctr.hpp"

#include "primitives/counters.hpp"
#include "primitives/keystream.hpp"

namespace wb::WB_BACKEND {

template <size_t KeyBits>
Block xctr_and_hash(const Aes<KeyBits>& aes, Block seed, const uint8_t* in, uint8_t* out, size_t bytes,
                    const Polyval& hash, Block state) {
  const XorCounterStream<Aes<KeyBits>, std::endian::little, 1> stream(aes, seed);
  return xor_stream_and_hash(stream, in, out, bytes, hash, state);
}

template Block xctr_and_hash(const Aes<128>&, Block, const uint8_t*, uint8_t*, size_t, const Polyval&, Block);
template Block xctr_and_hash(const Aes<256>&, Block, const uint8_t*, uint8_t*, size_t, const Polyval&, Block);

}  // namespace wb::WB_BACKEND
