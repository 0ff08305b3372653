// ButterKnife (ePrint 2022/1534) with Deoxys-BC-256's tweakey schedule: 16 bytes to 128, in 71 AES rounds.
// Seven rounds give the fork state. Eight branches of eight rounds start from it, and end by adding it.
#pragma once

#include "backends/backend.hpp"

namespace wb::WB_BACKEND {

class ButterKnife {
 public:
  static constexpr size_t kKeyBytes = 16;
  static constexpr size_t kTrunkRounds = 7, kBranchRounds = 8, kBranches = 8;
  static constexpr size_t kOutputVecs = kBranches / kLanes;

  // For the first `Vecs` vectors of an output.
  template <size_t Vecs>
  struct RoundKeys {
    std::array<Vec, kTrunkRounds> trunk;
    std::array<std::array<Vec, Vecs>, kBranchRounds + 1> branches;
  };

  void set_key(const uint8_t* key) {
    constexpr uint64_t kColumn = 0x01010101;
    Block tk2 = load(key);
    uint64_t rcon = 0x2f;
    for (size_t round = 0; round <= kTrunkRounds + kBranchRounds; ++round) {
      const Block subkey = tk2 ^ Block{0x08040201 | rcon * kColumn << 32, 0};
      if (round < kTrunkRounds) {
        keys_.trunk[round] = broadcast(subkey);
      } else {
        // A branch's number, from 1, is in each byte of the third column.
        for (size_t i = 0; i < kOutputVecs; ++i) {
          keys_.branches[round - kTrunkRounds][i] =
              broadcast(subkey) ^
              (lane_numbers(Block{0, kColumn}) + broadcast(Block{0, (i * kLanes + 1) * kColumn}));
        }
      }
      const auto bytes = as<uint8_t>(permute<1>(tk2));
      tk2 = as<uint64_t>(bytes << 1 | ((bytes >> 7 ^ bytes >> 5) & 1));
      rcon = rcon << 1 ^ (rcon >> 7) * 0x11b;
    }
  }

  // The function under one tweak. It keeps `Vecs` vectors of each output, a branch in each lane.
  template <size_t Vecs = kOutputVecs>
  class Tweaked {
   public:
    WB_INLINE Tweaked(const ButterKnife& keyed, Block tweak) {
      const Vec tk1 = broadcast(tweak);
      unroll<kTrunkRounds + kBranchRounds + 1>([&](auto round) WB_LAMBDA {
        const Vec permuted = permute<round % kPermutationOrder>(tk1);
        if constexpr (round < kTrunkRounds) {
          keys_.trunk[round] = keyed.keys_.trunk[round] ^ permuted;
        } else {
          constexpr size_t kRound = round - kTrunkRounds;
          unroll<Vecs>([&](auto i) WB_LAMBDA {
            keys_.branches[kRound][i] = keyed.keys_.branches[kRound][i] ^ permuted;
          });
        }
      });
    }

    // Turns each input block into its fork state.
    template <size_t N>
    WB_INLINE void trunk(std::array<Vec, N>& x) const {
      aes_full_rounds<kTrunkRounds>(x, [&](auto round, auto /*i*/) WB_LAMBDA {
        if constexpr (round < kTrunkRounds) {
          return keys_.trunk[round];
        } else {
          return Vec{};
        }
      });
    }

    // The outputs for some fork states, each given in every lane. `between(step)` runs once a round.
    template <size_t Forks, class Work = NoWork>
    WB_INLINE auto branches(const std::array<Vec, Forks>& forks, Work&& between = {}) const {
      std::array<Vec, Forks * Vecs> x;
      unroll<Forks * Vecs>([&](auto i) WB_LAMBDA { x[i] = forks[i / Vecs]; });
      aes_full_rounds<kBranchRounds>(x, [&](auto round, auto i) WB_LAMBDA {
        if constexpr (round > 1 && i == 0) between(Index<round - 2>());
        const Vec key = keys_.branches[round][i % Vecs];
        return round == kBranchRounds ? key ^ forks[i / Vecs] : key;
      });
      between(Index<kBranchRounds - 1>());
      return x;
    }

   private:
    RoundKeys<Vecs> keys_;
  };

 private:
  static constexpr size_t kPermutationOrder = 8;

  // Where byte i comes from after Deoxys-BC's permutation h is applied `times` times.
  static constexpr size_t source_of(size_t i, size_t times) {
    constexpr std::array<size_t, 16> kH{1, 6, 11, 12, 5, 10, 15, 0, 9, 14, 3, 4, 13, 2, 7, 8};
    for (; times > 0; --times) i = kH[i];
    return i;
  }

  template <size_t Times, class V>
  static WB_INLINE V permute(V v) {
    return [&]<size_t... I>(std::index_sequence<I...>) WB_LAMBDA {
      return shuffle_in_lanes<source_of(I, Times)...>(v);
    }(std::make_index_sequence<kBlockBytes>());
  }

  RoundKeys<kOutputVecs> keys_;  // under the zero tweak
};

}  // namespace wb::WB_BACKEND
