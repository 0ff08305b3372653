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
  bool latency;     // each call waits for the output of the last
  bool cold;        // the engine is to `chill` the workload before each call
  size_t offset;    // of the input, from the start of a page
  size_t distance;  // from the input to the output, modulo a page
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

  // Evicts the next call's input and output from the caches. The key and the code stay.
  void chill() const;

 private:
  bool run_chained(size_t calls);
  [[nodiscard]] size_t output_offset() const;
  void lay_out_messages();
  void prepare_shortcut();
  void seal_inputs();

  const Cell& cell_;
  Context context_;
  bool opens_;      // each tweak needs its own sealed input
  size_t written_;  // by the operation, for each message
  size_t stride_;   // between the messages of a batch
  size_t rounds_;   // batches before the tweaks repeat
  size_t inputs_;   // distinct messages
  GuardedBuffer memory_;
  std::vector<wb_message> messages_;
  wb_call call_ = nullptr;  // null for key setup
  size_t next_round_ = 0;
  size_t awaited_ = 0;  // zero, but not until the last output has been written
};

}  // namespace wb::runner
