// Prints what the plan's parser makes of each line of standard input.
#include <iostream>

#include "plan.hpp"
#include "record.hpp"

int main() {
  using namespace wb::runner;
  for (std::string text; std::getline(std::cin, text);) {
    // With no terminator after it, so that the sanitizer sees a read past the end.
    const std::vector<char> exact(text.begin(), text.end());
    try {
      const PlanLine line({exact.data(), exact.size()});
      const Bytes key = line.bytes("key");
      Record("line")
          .text("verb", line.verb())
          .number("id", line.number("id", 7))
          .text("op", line.text("op"))
          .numbers("key", std::vector<int64_t>(key.begin(), key.end()))
          .print();
    } catch (const PlanError&) {
      Record("refused").print();
    }
  }
}
