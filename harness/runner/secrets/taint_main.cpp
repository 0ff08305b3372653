// The runner for Valgrind. Memcheck reports each branch and address that depends on undefined memory, so the
// secrets are marked undefined. A `taint` record counts those reports for one cell.
#include <unistd.h>
#include <valgrind/memcheck.h>

#include "declassify.h"
#include "record.hpp"
#include "secret_call.hpp"

extern "C" int wb_declassify_hook(int value) {
  VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
  return value;
}

namespace wb::runner {
namespace {

bool count_reports(const Cell& cell, const PlanLine& /*settings*/) {
  SecretCall call(cell);
  VALGRIND_MAKE_MEM_UNDEFINED(call.secrets().data(), call.secrets().size());
  if (wb_declassify_hook(call.prepare()) != WB_OK) return false;
  const int64_t before = VALGRIND_COUNT_ERRORS;
  const bool as_expected = wb_declassify_hook(call.run()) == static_cast<int>(call.expected());
  const int64_t reports = VALGRIND_COUNT_ERRORS - before;
  if (as_expected)
    Record("taint").number("id", cell.id).number("reports", reports).number("pid", getpid()).print();
  return as_expected;
}

}  // namespace
}  // namespace wb::runner

int main(int argc, char** argv) {
  using namespace wb::runner;
  return run_plan(argc, argv, [](const Assignment& assignment) { examine_cells(assignment, count_reports); });
}
