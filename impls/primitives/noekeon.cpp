#include "primitives/noekeon.hpp"

#include "primitives/simd_xex.hpp"

namespace wb::WB_BACKEND {

template <Direction D>
Block xex(const Noekeon<D>& noekeon, Block mask, const uint8_t* in, uint8_t* out, size_t bytes) {
  const auto cipher = [&](XexBatch& v) WB_LAMBDA {
    std::array<std::array<Vector<uint32_t, sizeof(Simd)>, 4>, kXexVectors / 4> states;
    unroll<states.size()>([&](auto i) WB_LAMBDA {
      const auto words = [&](size_t j) WB_LAMBDA { return as<uint32_t>(v[4 * i + j]); };
      states[i] = transpose_words(words(0), words(1), words(2), words(3));
    });
    noekeon(states);
    unroll<states.size()>([&](auto i) WB_LAMBDA {
      const auto blocks = transpose_words(states[i][0], states[i][1], states[i][2], states[i][3]);
      unroll<4>([&](auto j) WB_LAMBDA { v[4 * i + j] = as<uint64_t>(blocks[j]); });
    });
  };
  return simd_xex(cipher, mask, in, out, bytes);
}

template Block xex(const Noekeon<>&, Block, const uint8_t*, uint8_t*, size_t);
template Block xex(const Noekeon<Direction::kDecrypt>&, Block, const uint8_t*, uint8_t*, size_t);

}  // namespace wb::WB_BACKEND
