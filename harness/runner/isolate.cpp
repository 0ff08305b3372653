#include "isolate.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

namespace wb::runner {
namespace {

struct Progress {
  size_t step;
  bool finished;
};

[[noreturn]] void run_child(Progress& progress, unsigned seconds,
                            const std::function<void(const BeginStep&)>& work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  signal(SIGALRM, SIG_DFL);
  alarm(seconds);
  work([&](size_t step) {
    progress.step = step;
    alarm(seconds);
  });
  progress.finished = true;
  _exit(0);
}

std::string explain(int status, unsigned seconds) {
  if (!WIFSIGNALED(status)) return "ended the process with status " + std::to_string(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM) return "hung for " + std::to_string(seconds) + " s";
  const std::string crash = std::string("crashed (") + strsignal(WTERMSIG(status)) + ")";
  return WTERMSIG(status) == SIGSEGV ? crash + ", perhaps by going outside a buffer," : crash;
}

}  // namespace

std::optional<Mishap> isolate(unsigned seconds_per_step, const std::function<void(const BeginStep&)>& work) {
  const Shared<Progress> shared;
  Progress& progress = *shared;
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) run_child(progress, seconds_per_step, work);

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (progress.finished) return std::nullopt;
  return Mishap{progress.step, explain(status, seconds_per_step)};
}

}  // namespace wb::runner
