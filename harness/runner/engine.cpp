#include "engine.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "interpreter.hpp"

namespace wb::runner {

int run_plan(int argc, char** argv, const Engine& engine) {
  std::FILE* plan = argc > 1 ? std::fopen(argv[1], "r") : stdin;
  if (!plan) {
    std::perror(argv[1]);
    return 2;
  }

  Interpreter interpreter(engine);
  char* text = nullptr;
  size_t capacity = 0;
  int64_t line_number = 0;
  int status = 0;
  try {
    for (ssize_t length = 0; (length = getline(&text, &capacity, plan)) >= 0;) {
      ++line_number;
      // A child that calls exit() would seek back over what is buffered, and it shares this file's position.
      if (plan != stdin) std::fflush(plan);
      interpreter.execute(PlanLine({text, static_cast<size_t>(length)}));
    }
  } catch (const std::exception& error) {
    Record("error").number("line", line_number).text("message", error.what()).print();
    status = 2;
  }
  std::free(text);
  std::fclose(plan);
  return status;
}

void report_failure(const Cell& cell, const std::string& reason) {
  Record("failure").number("id", cell.id).text("reason", reason).print();
}

}  // namespace wb::runner
