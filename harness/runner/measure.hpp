// The built-in timing engine. It writes raw samples; judging them is left to the reader.
#pragma once

#include "engine.hpp"

namespace wb::runner {

// Writes a `clock` record, then `samples` for each cell and process. A cell that fails gets a `failure`
// record and is dropped. The settings are `processes`, `samples` (of each cell in each process) and `seed`.
void measure(const Assignment& assignment);

}  // namespace wb::runner
