#include "host.hpp"

#include <dirent.h>
#include <sys/utsname.h>

#include <cstdio>
#include <cstdlib>

namespace wb::runner {
namespace {

std::string or_unknown(const std::string& value) { return value.empty() ? "unknown" : value; }

// `on` is the character that means on.
std::string on_or_off(const std::string& flag, char on) {
  if (flag.empty()) return "unknown";
  return flag[0] == on ? "on" : "off";
}

std::string status_field(const std::string& status, const std::string& name) {
  const size_t label = status.find(name + ":\t");
  if (label == std::string::npos) return "";
  const size_t start = label + name.size() + 2;
  return status.substr(start, status.find('\n', start) - start);
}

}  // namespace

std::string SystemFiles::read(const std::string& path) const {
  std::string text;
  if (std::FILE* file = std::fopen((root_ + path).c_str(), "r")) {
    for (int c = std::fgetc(file); c != EOF; c = std::fgetc(file)) text += static_cast<char>(c);
    std::fclose(file);
  }
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::vector<std::string> SystemFiles::list(const std::string& folder) const {
  std::vector<std::string> names;
  if (DIR* entries = opendir((root_ + folder).c_str())) {
    while (const dirent* entry = readdir(entries)) {
      if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
    }
    closedir(entries);
  }
  return names;
}

bool list_holds(const std::string& list, int cpu) {
  for (const char* next = list.c_str(); *next >= '0' && *next <= '9';) {
    char* end = nullptr;
    const long low = std::strtol(next, &end, 10);
    const long high = *end == '-' ? std::strtol(end + 1, &end, 10) : low;
    if (low <= cpu && cpu <= high) return true;
    next = *end == ',' ? end + 1 : end;
  }
  return false;
}

Record describe_host(const SystemFiles& files, int cpu) {
  const std::string cpus = "/sys/devices/system/cpu/";
  const std::string this_cpu = cpus + "cpu" + std::to_string(cpu);
  const std::string no_turbo = files.read(cpus + "intel_pstate/no_turbo");
  const std::string turbo =
      no_turbo.empty() ? on_or_off(files.read(cpus + "cpufreq/boost"), '1') : on_or_off(no_turbo, '0');
  const std::string status = files.read("/proc/self/status");
  utsname system{};
  uname(&system);
  return Record("host")
      .text("kernel", system.release)
      .text("governor", or_unknown(files.read(this_cpu + "/cpufreq/scaling_governor")))
      .text("turbo", turbo)
      .text("smt", on_or_off(files.read(cpus + "smt/active"), '1'))
      .text("store_bypass", or_unknown(status_field(status, "Speculation_Store_Bypass")))
      .text("perf_event_paranoid", or_unknown(files.read("/proc/sys/kernel/perf_event_paranoid")))
      .text("product", or_unknown(files.read("/sys/class/dmi/id/product_name")));
}

}  // namespace wb::runner
