// Strings that meet inside a block, joined in registers. Branches depend on lengths alone.
#pragma once

#include <algorithm>

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

// Byte i moves to i + `bytes`, for `bytes` < 16.
WB_INLINE Block move_bytes_up(Block block, size_t bytes) {
  const Block low_half_up = shift_left_bytes<8>(block);
  const uint64_t bits = 8 * bytes % 64;
  return bytes >= 8 ? low_half_up << bits : block << bits | low_half_up >> 1 >> (63 - bits);
}

// Byte i + `bytes` moves to i, for `bytes` < 16.
WB_INLINE Block move_bytes_down(Block block, size_t bytes) {
  const Block high_half_down = shift_right_bytes<8>(block);
  const uint64_t bits = 8 * bytes % 64;
  return bytes >= 8 ? high_half_down >> bits : block >> bits | high_half_down << 1 << (63 - bits);
}

// Cuts the concatenation of several strings into pieces of `PieceBytes`, at most a block. The Sink gets
// `add(block)` for a piece that spans strings, and `add(data, bytes)` for a run of pieces within one.
template <size_t PieceBytes, class Sink>
class Joiner {
 public:
  // The first `start_bytes` < PieceBytes are already in `start`, which is zero after them.
  WB_INLINE explicit Joiner(Sink& sink, Block start = Block{}, size_t start_bytes = 0)
      : sink_(sink), rest_(start), rest_bytes_(start_bytes) {}

  WB_INLINE void append(const uint8_t* data, size_t bytes) {
    if (bytes == 0) return;
    if (rest_bytes_ > 0) {
      const size_t taken = std::min(bytes, PieceBytes - rest_bytes_);
      rest_ |= move_bytes_up(load_partial(data, taken), rest_bytes_);
      rest_bytes_ += taken;
      if (rest_bytes_ < PieceBytes) return;
      sink_.add(rest_);
      data += taken;
      bytes -= taken;
    }
    rest_bytes_ = bytes % PieceBytes;
    const size_t whole = bytes - rest_bytes_;
    if (whole > 0) sink_.add(data, whole);
    rest_ = load_partial(data + whole, rest_bytes_);
  }

  // What follows the last whole piece, filled with zeros.
  [[nodiscard]] Block rest() const { return rest_; }
  [[nodiscard]] size_t rest_bytes() const { return rest_bytes_; }

 private:
  Sink& sink_;
  Block rest_;
  size_t rest_bytes_;
};

}  // namespace wb::WB_BACKEND
