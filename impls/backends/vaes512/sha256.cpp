// The SHA extensions have only one width.
#include "backends/vaes256/sha256.cpp"  // NOLINT(bugprone-suspicious-include)
