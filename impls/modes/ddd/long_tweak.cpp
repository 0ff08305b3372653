#include "modes/ddd/long_tweak.hpp"

namespace wb::WB_BACKEND {
namespace {

// A Sink for joining.hpp.
class PieceSum {
 public:
  WB_INLINE explicit PieceSum(const Aes<128>& aes) : aes_(aes) {}

  WB_INLINE void add(Block piece) { sum_ ^= aes_(numbered(piece, index_++)); }

  // One block to a register: gathering 12-byte pieces into wider ones would cost what their AES saves.
  void add(const uint8_t* pieces, size_t bytes) {
    constexpr size_t kBatchBytes = kInFlight * kTweakPieceBytes;
    for (; bytes >= kBatchBytes; pieces += kBatchBytes, bytes -= kBatchBytes) {
      std::array<Block, kInFlight> x;
      unroll<kInFlight>([&](auto i) WB_LAMBDA {
        x[i] = numbered(load_twelve_bytes(pieces + i * kTweakPieceBytes), index_++);
      });
      aes_(x);
      unroll<kInFlight>([&](auto i) WB_LAMBDA { sum_ ^= x[i]; });
    }
    for (; bytes > 0; pieces += kTweakPieceBytes, bytes -= kTweakPieceBytes) add(load_twelve_bytes(pieces));
  }

  // `rest` is what follows the tweak's last whole piece.
  [[nodiscard]] WB_INLINE XePrf::Subkeys finish(Block rest, size_t rest_bytes) const {
    const auto last_piece = [&](Domain B) WB_LAMBDA {
      return numbered(rest | move_bytes_up(Block{static_cast<uint64_t>(B) ^ 0b1000, 0}, rest_bytes), index_);
    };
    XePrf::Subkeys last{last_piece(Domain::kBlock), last_piece(Domain::kStream)};
    aes_(last);
    return {sum_ ^ last[0], sum_ ^ last[1]};
  }

 private:
  static WB_INLINE Block numbered(Block piece, uint64_t index) { return piece | Block{0, index << 32}; }

  const Aes<128>& aes_;
  Block sum_{};
  uint64_t index_ = 0;
};

}  // namespace

XePrf::Subkeys long_tweak_subkeys(const Aes<128>& aes, std::span<const std::span<const uint8_t>> parts) {
  PieceSum sum(aes);
  Joiner<kTweakPieceBytes, PieceSum> tweak(sum);
  for (const auto part : parts) tweak.append(part.data(), part.size());
  return sum.finish(tweak.rest(), tweak.rest_bytes());
}

}  // namespace wb::WB_BACKEND
