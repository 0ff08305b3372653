#include "secret_call.hpp"

#include <algorithm>

#include "isolate.hpp"

namespace wb::runner {
namespace {

constexpr int kLeakedCycles = 64;

// A report names this function, which is how it is told from a real leak.
[[gnu::noinline]] void planted_leak(uint8_t secret) {
  if (secret % 2 == 0) return;
  for (int i = 0; i < kLeakedCycles; ++i) asm volatile("" : "+r"(i));
}

}  // namespace

SecretCall::SecretCall(const Cell& cell)
    : cell_(cell),
      op_(op_named(cell.op)),
      tag_bytes_(cell.impl.decrypt ? output_bytes(cell.impl, cell.bytes) - cell.bytes : 0),
      stride_(std::max({cell.bytes, output_bytes(cell.impl, cell.bytes), size_t{1}})),
      context_(cell.impl, cell.bytes),
      secrets_(cell.key.size() + cell.batch * stride_ + tag_bytes_),
      sealed_(cell.batch * stride_),
      output_(cell.batch * stride_),
      messages_(cell.batch, {cell.tweaks.data(), cell.tweak_bytes, cell.aad.data(), cell.aad.size(), nullptr,
                             nullptr, cell.bytes}) {
  std::ranges::copy(cell.key, secrets_.begin());
}

SecretCall::Op SecretCall::op_named(const std::string& name) {
  if (name == "setkey") return Op::kSetKey;
  if (name == "encrypt") return Op::kEncrypt;
  if (name == "decrypt") return Op::kDecrypt;
  if (name == "forgery") return Op::kForgery;
  if (name == "control") return Op::kControl;
  throw WorkloadError("it has no operation " + name);
}

wb_status SecretCall::prepare() {
  if (op_ == Op::kSetKey) return WB_OK;
  if (const wb_status status = set_key()) return status;
  if (tag_bytes_ == 0 || op_ == Op::kEncrypt || op_ == Op::kControl) return WB_OK;

  const wb_status status = call(cell_.impl.encrypt, secrets_.data() + cell_.key.size(), sealed_.data());
  if (op_ == Op::kForgery) {
    // With no other change, only the last byte is wrong, and a comparison that stops early takes longest.
    const auto changes = std::span(secrets_).last(tag_bytes_);
    for (size_t i = 0; i < tag_bytes_; ++i) sealed_[cell_.bytes + i] ^= changes[i] | (i + 1 == tag_bytes_);
  }
  return status;
}

wb_status SecretCall::run() {
  const uint8_t* text = secrets_.data() + cell_.key.size();
  if (op_ == Op::kSetKey) return set_key();
  if (op_ == Op::kDecrypt || op_ == Op::kForgery) {
    return call(cell_.impl.decrypt, tag_bytes_ > 0 ? sealed_.data() : text, output_.data());
  }
  const wb_status status = call(cell_.impl.encrypt, text, output_.data());
  if (op_ == Op::kControl) planted_leak(output_[0]);
  return status;
}

wb_status SecretCall::set_key() const {
  return context_.set_key(std::span(secrets_).first(cell_.key.size()));
}

wb_status SecretCall::call(wb_call function, const uint8_t* in, uint8_t* out) {
  if (!function) return WB_UNSUPPORTED;
  for (size_t i = 0; i < messages_.size(); ++i) {
    messages_[i].in = in + i * stride_;
    messages_[i].out = out + i * stride_;
  }
  return function(context_.get(), messages_.data(), messages_.size());
}

void examine_cells(const Assignment& assignment, bool (*examine)(const Cell&, const PlanLine& settings)) {
  const std::vector<Cell>& cells = assignment.cells;
  const auto mishap = isolate(assignment.seconds_per_step, [&](const BeginStep& begin_cell) {
    for (size_t i = 0; i < cells.size(); ++i) {
      begin_cell(i);
      if (!examine(cells[i], assignment.settings))
        report_failure(cells[i], "unsupported: a call was refused");
    }
  });
  if (mishap && !cells.empty()) report_failure(cells[mishap->step], mishap->what);
}

}  // namespace wb::runner
