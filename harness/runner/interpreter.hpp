// Carries out a plan, line by line. docs/architecture.md lists the verbs and the records that they write.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check.hpp"
#include "core.hpp"
#include "engine.hpp"

namespace wb::runner {

class Interpreter {
 public:
  explicit Interpreter(Engine engine) : engine_(std::move(engine)) {}

  // Throws PlanError.
  void execute(const PlanLine& line);

 private:
  void start(const PlanLine& line);
  void check_implementation(const PlanLine& line);
  void add_cell(const PlanLine& line);
  [[nodiscard]] bool has_feature(std::string_view name) const;
  [[nodiscard]] std::string missing_features(std::string_view features) const;

  Engine engine_;
  int cpu_ = -1;  // until the plan starts
  unsigned seconds_per_step_ = 0;
  Core core_;
  std::vector<Case> cases_;
  std::map<std::pair<std::string, std::string>, wb_impl> verified_;  // by mode and name; only these are timed
  std::vector<Cell> cells_;
};

}  // namespace wb::runner
