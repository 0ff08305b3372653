#include "core.hpp"

#include <sys/utsname.h>

#include "cpuid.hpp"

namespace wb::runner {

Core identify_core() {
#ifdef __x86_64__
  return decode_cpuid(execute_cpuid, read_xcr0());
#else
  utsname system{};
  uname(&system);
  return {system.machine, "", {}, {}};
#endif
}

Record describe(const Core& core, int cpu) {
  return Record("core")
      .number("cpu", cpu)
      .text("arch", core.arch)
      .text("brand", core.brand)
      .object("identity", core.identity)
      .texts("features", core.features);
}

}  // namespace wb::runner
