// The runner, with the built-in engine.
#include "measure.hpp"

int main(int argc, char** argv) { return wb::runner::run_plan(argc, argv, wb::runner::measure); }
