// Counter modes as Sources for keystream.hpp. A counter yields one vector of cipher inputs per `next`.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

// seed ^ i for i = first, first + 1 ..., with i as a 128-bit integer of either byte order.
template <std::endian Order>
class XorCounter {
 public:
  WB_INLINE XorCounter(Block seed, uint64_t first)
      : seed_(broadcast(seed)), count_(lane_numbers() + broadcast(Block{first, 0})) {}

  WB_INLINE Vec next() {
    const Vec input = seed_ ^ (Order == std::endian::big ? reverse_bytes(count_) : count_);
    count_ += broadcast(Block{kLanes, 0});
    keep(count_);  // one step, not a register's worth of constants for each vector in flight
    return input;
  }

 private:
  Vec seed_, count_;
};

// GCM's: the last four bytes count, big-endian, and wrap without a carry.
class Counter32 {
 public:
  WB_INLINE explicit Counter32(Block first)
      : count_(add32(broadcast(reverse_bytes(first)), lane_numbers())) {}

  WB_INLINE Vec next() {
    const Vec input = reverse_bytes(count_);
    count_ = add32(count_, broadcast(Block{kLanes, 0}));
    keep(count_);
    return input;
  }

 private:
  Vec count_;
};

template <class Cipher, class Counter>
struct CounterStream {
  static constexpr size_t kBatch = kInFlight;
  static constexpr size_t kSteps = Cipher::kSteps;

  const Cipher& cipher;
  Counter counter;

  template <size_t N>
  WB_INLINE std::array<Vec, N> next(auto&& between) {
    std::array<Vec, N> stream;
    unroll<N>([&](auto i) WB_LAMBDA { stream[i] = counter.next(); });
    cipher(stream, between);
    return stream;
  }
};

template <class Cipher, class Counter>
CounterStream(const Cipher&, Counter) -> CounterStream<Cipher, Counter>;

}  // namespace wb::WB_BACKEND
