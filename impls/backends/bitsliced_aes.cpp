#include "backends/bitsliced_aes.hpp"

#include "backends/bit_planes.hpp"

namespace wb::WB_BACKEND {
namespace {

// Transposes the 8 x 8 bit matrix at each byte position, so it turns blocks into planes and back.
WB_INLINE void transpose(Planes& x) {
  constexpr std::array<uint64_t, 3> kMasks{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
  unroll<3>([&](auto stage) WB_LAMBDA {
    constexpr size_t kDistance = 1 << stage;
    unroll<8>([&](auto i) WB_LAMBDA {
      if constexpr ((i & kDistance) == 0) {
        const Block difference = (x[i] >> kDistance ^ x[i + kDistance]) & kMasks[stage];
        x[i + kDistance] ^= difference;
        x[i] ^= difference << kDistance;
      }
    });
  });
}

Planes slice(std::span<const Block> blocks) {
  Planes x{};
  std::ranges::copy(blocks, x.begin());
  transpose(x);
  return x;
}

void unslice(Planes x, std::span<Block> blocks) {
  transpose(x);
  std::copy_n(x.begin(), blocks.size(), blocks.begin());
}

WB_INLINE void add_sbox_constant(Planes& x) {
  unroll<8>([&](auto b) WB_LAMBDA {
    if constexpr (0x63 >> b & 1) x[b] = ~x[b];
  });
}

WB_INLINE void sub_bytes(Planes& x) {
  bit_planes::substitute<Direction::kEncrypt>(x);
  add_sbox_constant(x);
}

WB_INLINE void inverse_sub_bytes(Planes& x) {
  add_sbox_constant(x);
  bit_planes::substitute<Direction::kDecrypt>(x);
}

// A column is a 32-bit word, with row r in its byte r.
template <Direction D>
WB_INLINE void shift_rows(Planes& x) {
  const auto move_rows = [](Block plane, Block moved, uint64_t rows)
                             WB_LAMBDA { return plane ^ ((plane ^ moved) & rows); };
  unroll<8>([&](auto b) WB_LAMBDA {
    const Block by_one =
        D == Direction::kEncrypt ? shuffle_in_lanes<1, 2, 3, 0>(x[b]) : shuffle_in_lanes<3, 0, 1, 2>(x[b]);
    x[b] = move_rows(x[b], by_one, 0xff00ff00ff00ff00);
    x[b] = move_rows(x[b], swap_halves(x[b]), 0xffff0000ffff0000);
  });
}

template <Direction D>
WB_INLINE void mix_columns(Planes& x) {
  bit_planes::mix_columns<D>(x, [](Block plane, auto rows) WB_LAMBDA {
    return as<uint64_t>(rotate_left<32 - 8 * rows>(as<uint32_t>(plane)));
  });
}

WB_INLINE void add_key(Planes& x, const RoundKey& key) {
  unroll<8>([&](auto b) WB_LAMBDA { x[b] ^= key[b]; });
}

template <Direction D>
WB_INLINE void run_rounds(const RoundKey* keys, size_t rounds, std::span<Block> blocks) {
  constexpr bool kForward = D == Direction::kEncrypt;
  Planes x = slice(blocks);
  add_key(x, keys[0]);
  for (size_t round = 1; round <= rounds; ++round) {
    kForward ? sub_bytes(x) : inverse_sub_bytes(x);
    shift_rows<D>(x);
    if (round < rounds) mix_columns<D>(x);
    add_key(x, keys[round]);
  }
  unslice(x, blocks);
}

}  // namespace

RoundKey prepare_round_key(Block key) {
  RoundKey planes;
  unroll<8>([&](auto b) WB_LAMBDA {
    const Block bits = key >> b() & 0x0101010101010101;
    planes[b] = (bits << 8) - bits;
  });
  return planes;
}

Block sub_equal_columns(Block x) {
  Planes planes = slice({&x, 1});
  sub_bytes(planes);
  unslice(planes, {&x, 1});
  return x;
}

Block inverse_mix_columns(Block x) {
  Planes planes = slice({&x, 1});
  mix_columns<Direction::kDecrypt>(planes);
  unslice(planes, {&x, 1});
  return x;
}

void bitsliced_encrypt(const RoundKey* keys, size_t rounds, std::span<Block> blocks) {
  run_rounds<Direction::kEncrypt>(keys, rounds, blocks);
}

void bitsliced_decrypt(const RoundKey* keys, size_t rounds, std::span<Block> blocks) {
  run_rounds<Direction::kDecrypt>(keys, rounds, blocks);
}

void bitsliced_keyless_round(std::span<Block> blocks) {
  Planes x = slice(blocks);
  sub_bytes(x);
  shift_rows<Direction::kEncrypt>(x);
  mix_columns<Direction::kEncrypt>(x);
  unslice(x, blocks);
}

}  // namespace wb::WB_BACKEND
