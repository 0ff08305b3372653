// A reconstruction of CTET+ (Cogliati, Ethan, Lallemand, Lee, Lee and Minier, ToSC 2021(4)).
// A 16-byte tweak; two or more whole blocks. layers.hpp explains why both directions have one shape.
#pragma once

#include <algorithm>

#include "declassify.h"
#include "modes/ctet/layers.hpp"
#include "primitives/aes.hpp"

namespace wb::WB_BACKEND {
namespace ctet {

// Up to a batch of out_i = E(in_i + masks[i] + offset).
template <class Cipher>
[[gnu::noinline]] void encipher_batch(const Cipher& E, const Block* masks, Block offset, const uint8_t* in,
                                      uint8_t* out, size_t bytes) {
  with_batch_for<kInFlight>(bytes, [&](auto n) WB_LAMBDA {
    std::array<Vec, n> x;
    unroll<n>([&](auto i) WB_LAMBDA {
      x[i] = load_within<Vec>(in, bytes, i) ^ load<Vec>(masks + i * kLanes) ^ broadcast(offset);
    });
    E(x);
    unroll<n>([&](auto i) WB_LAMBDA { store_within(out, bytes, i, x[i]); });
  });
}

// The same for w blocks. Returns the next layer's s(out), taken one batch behind, between the cipher's
// rounds.
template <class Cipher, class Layer>
Block encipher(const Cipher& E, const Block* masks, Block offset, const uint8_t* in, uint8_t* out, size_t w,
               const Layer& next) {
  const auto one_batch = [&](size_t first) WB_LAMBDA {
    const size_t bytes = std::min(w - first, kBatchBlocks) * kBlockBytes;
    encipher_batch(E, masks + first, offset, in + first * kBlockBytes, out + first * kBlockBytes, bytes);
  };
  one_batch(0);
  typename Layer::Form form(next);
  size_t first = kBatchBlocks;
  for (; first + kBatchBlocks <= w; first += kBatchBlocks) {
    std::array<Vec, kInFlight> x;
    unroll<kInFlight>([&](auto i) WB_LAMBDA {
      const size_t block = first + i * kLanes;
      x[i] = load<Vec>(in + block * kBlockBytes) ^ load<Vec>(masks + block) ^ broadcast(offset);
    });
    E(x, [&](auto step) WB_LAMBDA {
      unroll<kInFlight>([&](auto i) WB_LAMBDA {
        const size_t block = first - kBatchBlocks + i * kLanes;
        if constexpr (i * Cipher::kSteps / kInFlight == step)
          form.add(block, load<Vec>(out + block * kBlockBytes));
      });
    });
    unroll<kInFlight>([&](auto i) WB_LAMBDA { store(out + (first + i * kLanes) * kBlockBytes, x[i]); });
  }
  if (first < w) one_batch(first);
  add_blocks(form, out, first - kBatchBlocks, w);
  return form.value();
}

}  // namespace ctet

template <size_t KeyBits, size_t Rounds = aes_rounds(KeyBits)>
class CtetPlus {
 public:
  static size_t storage_bytes(size_t longest) {
    constexpr size_t kTables = 2 * ctet::OuterLayer::kTables + ctet::MiddleLayer::kTables;
    return kTables * ctet::TableSpace::entries_for(std::min(longest, kLongest)) * kBlockBytes;
  }

  void set_key(const KeySetup& setup) {
    const auto [k0, m0, m1, k2, m2] = load<std::array<Block, 5>>(setup.key);
    ctet::TableSpace space(setup.storage, std::min(setup.longest, kLongest));
    first_.set_key(k0, m0, space);
    middle_.set_key(m1, space);
    last_.set_key(k2, m2, space);
    aes_.set_key(setup.key + 5 * kBlockBytes);
  }

  wb_status encrypt(const Message& m) const { return apply<Direction::kEncrypt>(m, first_, last_); }
  wb_status decrypt(const Message& m) const { return apply<Direction::kDecrypt>(m, last_, first_); }

 private:
  static constexpr size_t kLongest = size_t{1} << 24;  // the manifest's limit

  template <Direction D>
  wb_status apply(const Message& m, const ctet::OuterLayer& entry, const ctet::OuterLayer& exit) const {
    const size_t w = m.bytes / kBlockBytes;
    // These branches tell no more of the key than the status does.
    if (wb_declassify(entry.is_singular(w)) || wb_declassify(exit.is_singular(w))) return WB_BAD_KEY;

    const auto& E = aes_.template in_direction<D>();
    const Block t = load(m.tweak);
    Block s = evaluate(entry, m.in, w);
    s = encipher(E, entry.masks(), entry.offset<D>(s, t, w), m.in, m.out, w, middle_);
    s = encipher(E, middle_.masks(), middle_.offset<D>(s, t, w), m.out, m.out, w, exit);
    ctet::add_masks(exit.masks(), exit.offset<D>(s, t, w), m.out, w);
    return WB_OK;
  }

  ctet::OuterLayer first_, last_;
  ctet::MiddleLayer middle_;
  AesPermutation<KeyBits, Rounds> aes_;
};

}  // namespace wb::WB_BACKEND
