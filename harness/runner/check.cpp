#include "check.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "memory.hpp"

namespace wb::runner {
namespace {

constexpr size_t kLargestBatch = 19;  // more than two rounds of any interleaving, and prime
constexpr size_t kMargin = 64;
constexpr uint8_t kCanary = 0xa5;

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct Declined : std::exception {};

enum class Placement : uint8_t { kAfterGuard, kBeforeGuard, kMisaligned };

struct Layout {
  const char* name;
  Placement input, output;
  bool in_place;
};

constexpr std::array kLayouts{
    Layout{"out of place, aligned", Placement::kAfterGuard, Placement::kAfterGuard, false},
    Layout{"out of place, ending at a guard page", Placement::kBeforeGuard, Placement::kBeforeGuard, false},
    Layout{"out of place, misaligned", Placement::kMisaligned, Placement::kMisaligned, false},
    Layout{"in place", Placement::kAfterGuard, Placement::kAfterGuard, true},
    Layout{"in place, misaligned", Placement::kMisaligned, Placement::kMisaligned, true},
};

// Holds one string at a time, with canaries on each side that is not a guard page.
class Slot {
 public:
  explicit Slot(size_t longest) : buffer_(longest + 2 * kMargin) {}

  std::span<uint8_t> reserve(size_t bytes, Placement placement) {
    const std::span<uint8_t> all = buffer_.all();
    const size_t odd = 1 + bytes % 31 * 2;
    const size_t unless_last = placement == Placement::kMisaligned ? odd : 0;
    const size_t start = placement == Placement::kBeforeGuard ? all.size() - bytes : unless_last;
    before_ = all.first(start).last(std::min(start, kMargin));
    after_ = all.subspan(start + bytes, std::min(all.size() - start - bytes, kMargin));
    std::fill(before_.data(), after_.data() + after_.size(), kCanary);
    return all.subspan(start, bytes);
  }

  std::span<uint8_t> put(const Bytes& value, Placement placement, size_t room = 0) {
    const std::span<uint8_t> place = reserve(std::max(value.size(), room), placement);
    std::ranges::copy(value, place.begin());
    return place;
  }

  [[nodiscard]] bool intact() const {
    const auto untouched = [](uint8_t byte) { return byte == kCanary; };
    return std::ranges::all_of(before_, untouched) && std::ranges::all_of(after_, untouched);
  }

 private:
  GuardedBuffer buffer_;
  std::span<uint8_t> before_, after_;
};

void expect_ok(wb_status status, const std::string& action) {
  if (status == WB_UNSUPPORTED) throw Declined();
  if (status == WB_NOT_AUTHENTIC) throw Failure(action + " refused an authentic message");
  if (status != WB_OK) throw Failure(action + " returned status " + std::to_string(status));
}

void expect_equal(std::span<const uint8_t> actual, const Bytes& expected, const std::string& action) {
  const auto wrong = std::ranges::mismatch(expected, actual).in1;
  if (wrong == expected.end()) return;
  throw Failure(action + " is wrong from byte " + std::to_string(wrong - expected.begin()));
}

wb_message message_for(const Case& c, const uint8_t* in, uint8_t* out) {
  return {c.tweak.data(), c.tweak.size(), c.aad.data(), c.aad.size(), in, out, c.plaintext.size()};
}

class Checker {
 public:
  Checker(const wb_impl& impl, size_t longest)
      : impl_(impl), tweak_(longest), aad_(longest), in_(longest), out_(longest) {}

  void check_one(const Case& c) {
    const size_t bytes = output_bytes(impl_, c.plaintext.size());
    if (bytes != c.ciphertext.size()) throw Failure("the output has " + std::to_string(bytes) + " bytes");

    const Context context(impl_, c.plaintext.size());
    expect_ok(context.set_key(in_.put(c.key, Placement::kBeforeGuard)), "key setup");
    if (c.forged) return expect_refusal(context, c, c.ciphertext);

    for (const Layout& layout : kLayouts) {
      transform(impl_.encrypt, "encryption", context, c, c.plaintext, c.ciphertext, layout);
      if (impl_.decrypt)
        transform(impl_.decrypt, "decryption", context, c, c.ciphertext, c.plaintext, layout);
    }
    if (impl_.decrypt && bytes > c.plaintext.size()) {
      Bytes changed = c.ciphertext;
      changed[(c.key.empty() ? 0 : c.key[0] * 257 + changed.back()) % bytes] ^= 1 << bytes % 8;
      expect_refusal(context, c, changed);
    }
    for (const wb_shortcut& shortcut : std::span(impl_.shortcuts, impl_.shortcut_count)) {
      check_shortcut(shortcut, context, c);
    }
  }

  // Also keys the context twice, and for longer messages than most of these.
  void check_batch(std::span<const Case> cases) const {
    size_t longest = 0;
    for (const Case& c : cases) longest = std::max(longest, c.plaintext.size());
    const Context context(impl_, longest);
    Bytes other_key = cases[0].key;
    std::ranges::reverse(other_key);
    context.set_key(other_key);
    expect_ok(context.set_key(cases[0].key), "a second key setup");

    const auto run = [&](wb_call call, Bytes Case::* from, Bytes Case::* to, const std::string& action) {
      std::vector<Bytes> outputs(cases.size());
      std::vector<wb_message> messages;
      for (size_t i = 0; i < cases.size(); ++i) {
        outputs[i].resize((cases[i].*to).size() + 1);  // never a null pointer
        messages.push_back(message_for(cases[i], (cases[i].*from).data(), outputs[i].data()));
      }
      expect_ok(call(context.get(), messages.data(), messages.size()), action);
      for (size_t i = 0; i < cases.size(); ++i) expect_equal(outputs[i], cases[i].*to, action);
    };
    const std::string batch = " of a batch of " + std::to_string(cases.size());
    run(impl_.encrypt, &Case::plaintext, &Case::ciphertext, "encryption" + batch);
    if (impl_.decrypt) run(impl_.decrypt, &Case::ciphertext, &Case::plaintext, "decryption" + batch);
  }

 private:
  void transform(wb_call call, const char* direction, const Context& context, const Case& c,
                 const Bytes& input, const Bytes& expected, const Layout& layout) {
    const std::string action = std::string(direction) + " (" + layout.name + ")";
    const auto in = in_.put(input, layout.input, layout.in_place ? expected.size() : 0);
    const auto apart = out_.reserve(expected.size(), layout.output);
    const auto out = layout.in_place ? in : apart;
    wb_message message = message_for(c, in.data(), out.data());
    message.tweak = tweak_.put(c.tweak, layout.input).data();
    message.aad = aad_.put(c.aad, layout.input).data();

    expect_ok(call(context.get(), &message, 1), action);
    expect_equal(out, expected, action);
    if (!in_.intact() || !out_.intact()) throw Failure(action + " wrote outside its buffer");
    if (!layout.in_place && !std::ranges::equal(in, input)) throw Failure(action + " changed its input");
  }

  void expect_refusal(const Context& context, const Case& c, const Bytes& forgery) {
    const auto out = out_.reserve(c.plaintext.size(), Placement::kBeforeGuard);
    const wb_message message = message_for(c, forgery.data(), out.data());
    const wb_status status = impl_.decrypt ? impl_.decrypt(context.get(), &message, 1) : WB_OK;
    if (status == WB_UNSUPPORTED) throw Declined();
    if (status != WB_NOT_AUTHENTIC) throw Failure("a forged message was not refused");
    if (!std::ranges::all_of(out, [](uint8_t byte) { return byte == 0 || byte == kCanary; })) {
      throw Failure("a refused message left text in the output");
    }
  }

  // The implementation's own `encrypt`, which has just passed, is the judge.
  void check_shortcut(const wb_shortcut& shortcut, const Context& context, const Case& c) {
    Bytes shaped(c.plaintext.size());
    Bytes expected(c.ciphertext.size());
    const wb_message preparation = message_for(c, c.plaintext.data(), shaped.data());
    const wb_message usual = message_for(c, shaped.data(), expected.data());
    expect_ok(shortcut.prepare(context.get(), &preparation, 1), shortcut.name);
    expect_ok(impl_.encrypt(context.get(), &usual, 1), "encryption");
    for (const Layout& layout : kLayouts) {
      transform(shortcut.encrypt, shortcut.name, context, c, shaped, expected, layout);
    }
  }

  wb_impl impl_;
  Slot tweak_, aad_, in_, out_;
};

}  // namespace

Verdict check(const wb_impl& impl, std::span<const Case> cases, const BeginStep& begin_case) {
  size_t longest = 0;
  for (const Case& c : cases) {
    longest = std::max(
        {longest, c.key.size(), c.tweak.size(), c.aad.size(), c.plaintext.size(), c.ciphertext.size()});
  }
  Checker checker(impl, longest);

  Verdict verdict;
  size_t batch_start = 0;
  for (size_t i = 0; i < cases.size(); ++i) {
    begin_case(i);
    try {
      checker.check_one(cases[i]);
      const size_t batch = i + 1 - batch_start;
      if (cases[i].forged || i + 1 == cases.size() || cases[i + 1].forged ||
          cases[i + 1].key != cases[i].key || batch == kLargestBatch) {
        if (batch > 1) checker.check_batch(cases.subspan(batch_start, batch));
        batch_start = i + 1;
      }
      ++verdict.passed;
    } catch (const Declined&) {
      ++verdict.declined;
      batch_start = i + 1;
    } catch (const Failure& failure) {
      verdict.failed_case = i;
      verdict.failure = failure.what();
      break;
    }
  }
  return verdict;
}

}  // namespace wb::runner
