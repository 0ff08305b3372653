// The inversion is Hamburg's (CHES 2009). Write x = i t + k over GF(16), where t^2 = a t + a, and let j = i +
// k. Then with N the norm of x,
//
//   u = j + 1 / (1/i + a/k) = N / (k + a i)        v = i + 1 / (1/j + a/k) = N / (k + a j)
//   1/x = (1 + t/a + t/a^2) / u + (t/a^2) / v
//
// Division by zero gives an index that is out of range, and looking that up gives zero, as 1/infinity should.
#include "backends/neon/permuting_aes.hpp"

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {
namespace {

// An element of AES's field, for deriving the tables.
struct Element {
  uint8_t bits;

  constexpr bool operator==(const Element&) const = default;
  constexpr Element operator+(Element other) const { return {static_cast<uint8_t>(bits ^ other.bits)}; }

  constexpr Element operator*(Element other) const {
    unsigned product = 0;
    for (int i = 7; i >= 0; --i)
      product = product << 1 ^ (product >> 7) * 0x11b ^ (other.bits >> i & 1) * bits;
    return {static_cast<uint8_t>(product)};
  }

  // Times other^254, so a division by zero gives zero.
  constexpr Element operator/(Element other) const {
    Element quotient = *this;
    for (int i = 1; i < 8; ++i) {
      other = other * other;
      quotient = quotient * other;
    }
    return quotient;
  }
};

constexpr Element kOne{1};

// The subfield GF(16), in the basis of the powers of 0x5c.
constexpr Element from_nibble(size_t nibble) {
  Element sum{};
  for (int i = 3; i >= 0; --i) sum = sum * Element{0x5c} + Element{static_cast<uint8_t>(nibble >> i & 1)};
  return sum;
}

// 16 if x is outside the subfield.
constexpr uint8_t to_nibble(Element x) {
  uint8_t nibble = 0;
  while (nibble < 16 && from_nibble(nibble) != x) ++nibble;
  return nibble;
}

constexpr Element kT = [] {
  Element t{2};
  while (to_nibble(t) < 16 || to_nibble(t * t / (t + kOne)) == 16) ++t.bits;
  return t;
}();
constexpr Element kA = kT * kT / (kT + kOne);

// i in the high nibble, and k in the low.
constexpr uint8_t coordinates(Element x) {
  uint8_t i = 0;
  while (to_nibble(x + from_nibble(i) * kT) == 16) ++i;
  return i << 4 | to_nibble(x + from_nibble(i) * kT);
}

// The S-box's linear map, and its inverse, are sums of rotations: those that `rotations` has a bit for.
constexpr Element circulant(uint8_t rotations, uint8_t x) {
  Element sum{};
  for (int i = 0; i < 8; ++i) sum = sum + Element{rotations >> i & 1 ? std::rotl(x, i) : uint8_t{0}};
  return sum;
}

constexpr uint8_t kSboxConstant = 0x63;

template <Direction D>
class Rounds {
 public:
  WB_INLINE Rounds() {
    const uint8_t* next = kTables[0].data();
    for (Block* table : {&from_low_, &from_high_, &one_over_, &a_over_, &from_u_, &from_v_, &sources_}) {
      *table = take(next);
    }
  }

  [[nodiscard]] WB_INLINE Block substitute(Block x) const {
    const Block both = look_up(from_low_, low_nibbles(x)) ^ look_up(from_high_, high_nibbles(x));
    const Block i = high_nibbles(both), k = low_nibbles(both), j = i ^ k;
    const Block a_over_k = look_up(a_over_, k);
    const Block u = j ^ look_up(one_over_, look_up(one_over_, i) ^ a_over_k);
    const Block v = i ^ look_up(one_over_, look_up(one_over_, j) ^ a_over_k);
    const Block y = look_up(from_u_, u) ^ look_up(from_v_, v);
    return kForward ? y ^ cast<Block>(vdupq_n_u8(kSboxConstant)) : y;
  }

  [[nodiscard]] WB_INLINE Block last(Block x) const { return look_up(substitute(x), sources_); }
  [[nodiscard]] WB_INLINE Block full(Block x) const { return mix_columns(last(x)); }

  // As in bit_planes.hpp. A column is a 32-bit word, with row r in its byte r.
  static WB_INLINE Block mix_columns(Block x) {
    if constexpr (!kForward) x ^= times_two(times_two(x ^ rotate_left<16>(x)));
    const Block next = rotate_left<24>(x);
    return times_two(x ^ next) ^ next ^ rotate_left<16>(x ^ next);
  }

 private:
  static constexpr bool kForward = D == Direction::kEncrypt;

  static constexpr auto kTables = [] {
    const auto input = [](uint8_t x) { return coordinates(circulant(kForward ? 0x01 : 0x4a, x)); };
    const auto quotients = [](Element top) {
      return table_of([&](size_t n) { return n == 0 ? 0x80 : to_nibble(top / from_nibble(n)); });
    };
    const auto outputs = [](Element top) {
      return table_of(
          [&](size_t n) { return circulant(kForward ? 0x1f : 0x01, (top / from_nibble(n)).bits).bits; });
    };
    return std::array{table_of([&](size_t n) { return input(n ^ (kForward ? 0 : kSboxConstant)); }),
                      table_of([&](size_t n) { return input(n << 4); }),
                      quotients(kOne),
                      quotients(kA),
                      outputs(kOne + kT / kA + kT / kA / kA),
                      outputs(kT / kA / kA),
                      table_of([](size_t i) { return shift_rows_source(D, i); })};
  }();

  static WB_INLINE Block low_nibbles(Block x) { return cast<Block>(raw(x) & vdupq_n_u8(15)); }
  static WB_INLINE Block high_nibbles(Block x) { return cast<Block>(vshrq_n_u8(raw(x), 4)); }

  static WB_INLINE Block times_two(Block x) {
    const auto overflow = cast<uint8x16_t>(vshrq_n_s8(cast<int8x16_t>(x), 7));
    return cast<Block>((raw(x) + raw(x)) ^ (overflow & vdupq_n_u8(0x1b)));
  }

  Block from_low_, from_high_, one_over_, a_over_, from_u_, from_v_, sources_;
};

}  // namespace

template <Direction D>
Block permuting_aes(const RoundKey* keys, size_t rounds, Block x) {
  const Rounds<D> round;
  for (const RoundKey& key : std::span(keys, rounds - 1)) x = round.full(x ^ key.block);
  return round.last(x ^ keys[rounds - 1].block) ^ keys[rounds].block;
}

template Block permuting_aes<Direction::kEncrypt>(const RoundKey*, size_t, Block);
template Block permuting_aes<Direction::kDecrypt>(const RoundKey*, size_t, Block);

Block permuting_full_rounds(std::span<const Block> keys, Block x) {
  const Rounds<Direction::kEncrypt> round;
  for (const Block key : keys) x = round.full(x ^ key);
  return x;
}

Block sub_equal_columns(Block x) { return Rounds<Direction::kEncrypt>().substitute(x); }

Block inverse_mix_columns(Block x) { return Rounds<Direction::kDecrypt>::mix_columns(x); }

}  // namespace wb::WB_BACKEND
