// The body of XTS for ciphers that are made of integer operations, and so run on `Simd`.
#pragma once

#include "primitives/doubling.hpp"

namespace wb::WB_BACKEND {

// Half the registers of AVX2 or 32-bit NEON, which leaves room for a round's temporaries.
inline constexpr size_t kXexVectors = 8;
using XexBatch = std::array<Simd, kXexVectors>;

// Each `Unit` of v times x^k, for k <= 57. `Simd` may be wider than the carry-less multiply, so this shifts.
template <class Unit>
WB_INLINE Simd units_times_x_to(Simd v, auto k) {
  const Simd carries = shift_right(shift_right(v, 1), 63 - k);
  if constexpr (sizeof(Unit) == 8) {
    return shift_left(v, k) ^ carries ^ shift_left(carries, 1) ^ shift_left(carries, 3) ^
           shift_left(carries, 4);
  } else {
    const Simd overflow = shift_right_bytes<8>(carries);
    return shift_left(v, k) ^ swap_halves(carries) ^ shift_left(overflow, 1) ^ shift_left(overflow, 2) ^
           shift_left(overflow, 7);
  }
}

// first, first x, first x^2 ...
template <class Unit>
WB_INLINE Simd first_masks(Unit first) {
  if constexpr (sizeof(Unit) == 8) {
    return units_times_x_to<Unit>(Simd{} + first,
                                  lane_numbers<Simd>(Block{2, 2}) + broadcast<Simd>(Block{0, 1}));
  } else {
    return units_times_x_to<Unit>(broadcast<Simd>(first), lane_numbers<Simd>(Block{1, 1}));
  }
}

// As `xex` of xex.hpp, on blocks of type `Unit`. `cipher(batch)` gets and leaves blocks in memory order.
template <class Unit>
WB_INLINE Unit simd_xex(auto&& cipher, Unit first_mask, const uint8_t* in, uint8_t* out, size_t bytes) {
  Simd mask = first_masks(first_mask);
  for (;; in += sizeof(XexBatch), out += sizeof(XexBatch), bytes -= sizeof(XexBatch)) {
    XexBatch x, masks;
    unroll<kXexVectors>([&](auto i) WB_LAMBDA {
      masks[i] = mask;
      constexpr size_t kUnits = ceil_div(sizeof(Simd), sizeof(Unit));
      mask = kUnits == 1 ? times_x(mask) : units_times_x_to<Unit>(mask, kUnits);
    });

    // A short batch passes through a buffer, so that the rounds are compiled once.
    std::array<uint8_t, sizeof(XexBatch)> buffer;
    const bool is_short = bytes < buffer.size();
    if (is_short) {
      buffer = {};
      std::memcpy(buffer.data(), in, bytes);
    }
    const uint8_t* source = is_short ? buffer.data() : in;
    uint8_t* destination = is_short ? buffer.data() : out;

    unroll<kXexVectors>([&](auto i) WB_LAMBDA { x[i] = load<Simd>(source + i * sizeof(Simd)) ^ masks[i]; });
    cipher(x);
    unroll<kXexVectors>([&](auto i) WB_LAMBDA { store(destination + i * sizeof(Simd), x[i] ^ masks[i]); });

    if (is_short) std::memcpy(out, buffer.data(), bytes);
    if (bytes <= sizeof(XexBatch)) {
      return load<Unit>(reinterpret_cast<const uint8_t*>(masks.data()) + bytes - sizeof(Unit));
    }
  }
}

}  // namespace wb::WB_BACKEND
