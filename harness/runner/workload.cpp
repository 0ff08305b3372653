#include "workload.hpp"

#include <algorithm>

#include "mode.hpp"

namespace wb::runner {
namespace {

constexpr size_t kLongestMessage = size_t{1} << 28;
constexpr size_t kLargestBatch = 4096;
// Sealed inputs differ for each nonce. Few are kept, so that they stay in L1 as one plaintext does.
constexpr size_t kSealedRounds = 2;

size_t tweak_count(const Cell& cell) {
  return cell.tweak_bytes == 0 ? 1 : cell.tweaks.size() / cell.tweak_bytes;
}

// A load is taken for a recent store if their addresses agree modulo 4096. Half a page is furthest from that.
size_t output_offset(size_t input_bytes) { return round_up(input_bytes, kPageBytes) + kPageBytes / 2; }

void require_ok(wb_status status, const std::string& action) {
  if (status != WB_OK) throw WorkloadError(action + " returned status " + std::to_string(status));
}

}  // namespace

Cell::Cell(const PlanLine& line, const wb_impl& implementation)
    : id(line.number("id")),
      impl(implementation),
      op(line.text("op")),
      bytes(line.number("bytes")),
      batch(line.number("batch", 1)),
      key(line.bytes("key")),
      aad(line.bytes("aad")),
      tweak_bytes(line.number("tweak_bytes")),
      tweaks(line.bytes("tweaks")),
      in_place(line.number("in_place", 0) != 0) {
  if (batch == 0 || batch > kLargestBatch || bytes > kLongestMessage / batch) {
    throw PlanError("the batch is empty or too large");
  }
  if (tweaks.size() < tweak_bytes) throw PlanError("there is no whole tweak");
}

Workload::Workload(const Cell& cell)
    : cell_(cell),
      context_(cell.impl, cell.bytes),
      opens_(cell.op == "decrypt" && output_bytes(cell.impl, cell.bytes) > cell.bytes),
      stride_(round_up(std::max(cell.bytes, output_bytes(cell.impl, cell.bytes)), 64)),
      rounds_(opens_ ? kSealedRounds : ceil_div(tweak_count(cell), cell.batch)),
      inputs_(cell.batch * (opens_ ? rounds_ : 1)),
      memory_(output_offset(inputs_ * stride_) + inputs_ * stride_) {
  require_ok(context_.set_key(cell.key), "key setup");
  if (cell.op == "setkey") return;
  lay_out_messages();
  if (cell.op == "encrypt") {
    call_ = cell.impl.encrypt;
  } else if (cell.op == "decrypt") {
    call_ = cell.impl.decrypt;
    if (opens_) seal_inputs();
  } else {
    prepare_shortcut();
  }
  if (!call_) throw WorkloadError("it has no operation " + cell.op);
  for (size_t round = 0; round < rounds_; ++round) {
    require_ok(call_(context_.get(), &messages_[round * cell.batch], cell.batch), cell.op);
  }
}

bool Workload::run(size_t calls) {
  unsigned statuses = WB_OK;
  if (!call_) {
    for (; calls > 0; --calls) statuses |= context_.set_key(cell_.key);
    return statuses == WB_OK;
  }
  const size_t batch = cell_.batch;
  size_t round = next_round_;
  for (; calls > 0; --calls) {
    statuses |= call_(context_.get(), &messages_[round * batch], batch);
    round = round + 1 == rounds_ ? 0 : round + 1;
  }
  next_round_ = round;
  return statuses == WB_OK;
}

void Workload::lay_out_messages() {
  uint8_t* in = memory_.all().data();
  // Opening in place would destroy the sealed message.
  uint8_t* out = cell_.in_place && !opens_ ? in : in + output_offset(inputs_ * stride_);
  uint32_t state = 1;
  std::ranges::generate(memory_.all(), [&] { return (state = state * 1664525 + 1013904223) >> 24; });
  for (size_t i = 0; i < rounds_ * cell_.batch; ++i) {
    const uint8_t* tweak = cell_.tweaks.data() + i % tweak_count(cell_) * cell_.tweak_bytes;
    const size_t offset = i % inputs_ * stride_;
    messages_.push_back({tweak, cell_.tweak_bytes, cell_.aad.data(), cell_.aad.size(), in + offset,
                         out + offset, cell_.bytes});
  }
}

void Workload::prepare_shortcut() {
  for (const wb_shortcut& shortcut : std::span(cell_.impl.shortcuts, cell_.impl.shortcut_count)) {
    if (cell_.op != shortcut.name) continue;
    if (cell_.in_place) throw WorkloadError("a shortcut needs its input kept, so it cannot run in place");
    std::vector<wb_message> shaping(messages_.data(), messages_.data() + cell_.batch);
    for (wb_message& m : shaping) m.out = const_cast<uint8_t*>(m.in);
    require_ok(shortcut.prepare(context_.get(), shaping.data(), shaping.size()), cell_.op);
    call_ = shortcut.encrypt;
  }
}

void Workload::seal_inputs() {
  for (wb_message m : messages_) {
    m.out = const_cast<uint8_t*>(m.in);
    require_ok(cell_.impl.encrypt(context_.get(), &m, 1), "sealing");
  }
}

}  // namespace wb::runner
