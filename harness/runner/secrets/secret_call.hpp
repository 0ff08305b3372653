// One call of an implementation, on secrets that a constant-time check can mark or vary.
//
// A cell's `op` is setkey, encrypt, decrypt, or:
//   forgery   an AEAD refuses a sealed message whose end was changed
//   control   encrypts, and then leaks one bit of the output on purpose
#pragma once

#include <span>

#include "engine.hpp"

namespace wb::runner {

class SecretCall {
 public:
  explicit SecretCall(const Cell& cell);

  // The cell's key, the text, and what a forgery changes. All but the key are zero at first.
  [[nodiscard]] std::span<uint8_t> secrets() { return secrets_; }

  // All that comes before the call: key setup, and sealing what is to be opened.
  [[nodiscard]] wb_status prepare();
  [[nodiscard]] wb_status run();

  // What `run` should return.
  [[nodiscard]] wb_status expected() const { return op_ == Op::kForgery ? WB_NOT_AUTHENTIC : WB_OK; }

 private:
  enum class Op : uint8_t { kSetKey, kEncrypt, kDecrypt, kForgery, kControl };

  static Op op_named(const std::string& name);
  [[nodiscard]] wb_status set_key() const;
  [[nodiscard]] wb_status call(wb_call function, const uint8_t* in, uint8_t* out);

  const Cell& cell_;
  Op op_;
  size_t tag_bytes_;  // that encryption adds
  size_t stride_;     // between the messages of a batch
  Context context_;
  Bytes secrets_, sealed_, output_;
  std::vector<wb_message> messages_;
};

// Hands each cell to `examine`, in a child process. A cell whose statuses are wrong gets a `failure` record,
// and so does one that crashes or hangs, which also ends the work.
void examine_cells(const Assignment& assignment, bool (*examine)(const Cell&, const PlanLine& settings));

}  // namespace wb::runner
