#include "backends/bitsliced_aes.hpp"

#include "backends/backend.hpp"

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

// Inversion in GF(2^8) as GF(((2^2)^2)^2): three multiplies and one inversion in GF(2^4).
// Every level has a normal basis (g, g + 1), so the conjugate of (a, b) is (b, a). As bytes of AES's field,
// g is 0xbc, 0x5c and 0xfe from the bottom up: the choice with the sparsest changes of basis.
template <class Half>
struct Pair {
  Half a, b;

  WB_INLINE Pair operator^(const Pair& other) const { return {a ^ other.a, b ^ other.b}; }
};
using Gf4 = Pair<Block>;
using Gf16 = Pair<Gf4>;
using Gf256 = Pair<Gf16>;

// The product of the basis elements of GF(2^4) is the element (1, 0) of GF(2^2).
WB_INLINE Gf4 times_norm(Gf4 x) { return {x.b, x.a ^ x.b}; }
WB_INLINE Gf4 square(Gf4 x) { return {x.b, x.a}; }

WB_INLINE Gf4 operator*(Gf4 x, Gf4 y) {
  const Block shared = (x.a ^ x.b) & (y.a ^ y.b);
  return {(x.a & y.a) ^ shared, (x.b & y.b) ^ shared};
}

WB_INLINE Gf16 operator*(const Gf16& x, const Gf16& y) {
  const Gf4 shared = times_norm((x.a ^ x.b) * (y.a ^ y.b));
  return {(x.a * y.a) ^ shared, (x.b * y.b) ^ shared};
}

// 1/x is the conjugate over the norm, and in GF(2^2) the inverse is the square.
WB_INLINE Gf16 invert(const Gf16& x) {
  const Gf4 inverse_norm = square((x.a * x.b) ^ times_norm(square(x.a ^ x.b)));
  return {x.b * inverse_norm, x.a * inverse_norm};
}

WB_INLINE Gf256 invert(const Gf256& x) {
  const Gf16 sum = x.a ^ x.b;
  // sum^2 times the product of the two basis elements, which is a linear map of the bits.
  const Gf16 scaled_square{{sum.a.a ^ sum.a.b, sum.a.b}, {sum.a.b ^ sum.b.b, sum.a.a ^ sum.b.a}};
  const Gf16 inverse_norm = invert((x.a * x.b) ^ scaled_square);
  return {x.b * inverse_norm, x.a * inverse_norm};
}

// Bit j of row i says whether input plane j enters output plane i.
using BitMatrix = std::array<uint8_t, 8>;

template <BitMatrix kRows>
WB_INLINE Planes apply(const Planes& x) {
  Planes y{};
  unroll<64>([&](auto k) WB_LAMBDA {
    if constexpr (kRows[k / 8] >> k % 8 & 1) y[k / 8] ^= x[k % 8];
  });
  return y;
}

// Changes of basis between AES's field and the tower; the last two include the S-box's linear map.
constexpr BitMatrix kToTower{0x63, 0xe1, 0xe7, 0x71, 0x61, 0x4f, 0x9b, 0x01};
constexpr BitMatrix kFromTower{0x80, 0x11, 0x17, 0xdb, 0x18, 0xed, 0x7d, 0x12};
constexpr BitMatrix kFromTowerThenAffine{0x1a, 0x13, 0xe9, 0x4f, 0x45, 0x28, 0x44, 0x41};
constexpr BitMatrix kUndoAffineThenToTower{0x50, 0x4b, 0x90, 0x53, 0x19, 0x73, 0xd0, 0xa4};

template <BitMatrix kBefore, BitMatrix kAfter>
WB_INLINE Planes invert_between(const Planes& x) {
  const Planes t = apply<kBefore>(x);
  const Gf256 y = invert(Gf256{{{t[0], t[1]}, {t[2], t[3]}}, {{t[4], t[5]}, {t[6], t[7]}}});
  return apply<kAfter>({y.a.a.a, y.a.a.b, y.a.b.a, y.a.b.b, y.b.a.a, y.b.a.b, y.b.b.a, y.b.b.b});
}

WB_INLINE void add_sbox_constant(Planes& x) {
  unroll<8>([&](auto b) WB_LAMBDA {
    if constexpr (0x63 >> b & 1) x[b] = ~x[b];
  });
}

WB_INLINE void sub_bytes(Planes& x) {
  x = invert_between<kToTower, kFromTowerThenAffine>(x);
  add_sbox_constant(x);
}

WB_INLINE void inverse_sub_bytes(Planes& x) {
  add_sbox_constant(x);
  x = invert_between<kUndoAffineThenToTower, kFromTower>(x);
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

template <int Rows>
WB_INLINE Block rows_below(Block plane) {
  return as<uint64_t>(rotate_left<32 - 8 * Rows>(as<uint32_t>(plane)));
}

WB_INLINE Planes times_two(const Planes& x) {
  return {x[7], x[0] ^ x[7], x[1], x[2] ^ x[7], x[3] ^ x[7], x[4], x[5], x[6]};
}

// Row r becomes 2 (x[r] + x[r+1]) + x[r+1] + (x[r+2] + x[r+3]).
WB_INLINE void mix_columns(Planes& x) {
  Planes pairs;
  unroll<8>([&](auto b) WB_LAMBDA {
    const Block next = rows_below<1>(x[b]);
    pairs[b] = x[b] ^ next;
    x[b] = next ^ rows_below<2>(pairs[b]);
  });
  const Planes doubled = times_two(pairs);
  unroll<8>([&](auto b) WB_LAMBDA { x[b] ^= doubled[b]; });
}

// InvMixColumns is MixColumns after x[r] += 4 (x[r] + x[r+2]).
WB_INLINE void unmix_columns(Planes& x) {
  Planes pairs;
  unroll<8>([&](auto b) WB_LAMBDA { pairs[b] = x[b] ^ rows_below<2>(x[b]); });
  const Planes quadrupled = times_two(times_two(pairs));
  unroll<8>([&](auto b) WB_LAMBDA { x[b] ^= quadrupled[b]; });
  mix_columns(x);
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
    if (round < rounds) kForward ? mix_columns(x) : unmix_columns(x);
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
  unmix_columns(planes);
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
  mix_columns(x);
  unslice(x, blocks);
}

}  // namespace wb::WB_BACKEND
