// One cell of a sweep, set up and ready to repeat. Every timing engine runs it through this class.
#pragma once

#include <string>
#include <vector>

#include "memory.hpp"
#include "plan.hpp"

namespace wb::runner {

// A plan's `cell` line.
struct Cell {
  Cell(const PlanLine& line, const wb_impl& implementation);

  uint32_t id;
  wb_impl impl;
  std::string op;  // encrypt, decrypt, setkey, or a shortcut's name
  size_t bytes, batch;
  Bytes key, aad;
  size_t tweak_bytes;
  Bytes tweaks;  // several, end to end; each message takes the next
  bool in_place;
};

struct WorkloadError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Workload {
 public:
  // Throws WorkloadError unless every call succeeds, so an AEAD is only ever timed on the success path.
  explicit Workload(const Cell& cell);

  // Each call is one key setup, or one batch. False if any failed.
  bool run(size_t calls);

 private:
  void lay_out_messages();
  void prepare_shortcut();
  void seal_inputs();

  const Cell& cell_;
  Context context_;
  bool opens_;     // each tweak needs its own sealed input
  size_t stride_;  // between the messages of a batch
  size_t rounds_;  // batches before the tweaks repeat
  size_t inputs_;  // distinct messages
  GuardedBuffer memory_;
  std::vector<wb_message> messages_;
  wb_call call_ = nullptr;  // null for key setup
  size_t next_round_ = 0;
};

}  // namespace wb::runner
