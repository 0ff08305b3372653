"""The core that a command works on, with the tool chain that builds for it."""

import subprocess
from dataclasses import dataclass
from functools import cache

from widebench.harness.backends import Package
from widebench.harness.build.packages import Library, find_library
from widebench.harness.build.runner_sources import build_probe
from widebench.harness.build.toolchain import Toolchain
from widebench.harness.core import Core
from widebench.harness.errors import HarnessError, UsageError, unknown
from widebench.harness.targets import Target, target_named, target_of


@dataclass(frozen=True)
class Machine:
    core: Core
    target: Target
    toolchain: Toolchain
    emulator: tuple[str, ...] = ()  # the command that runs its programs, if they are not native

    def library(self, package: Package) -> Library | None:
        return None if self.toolchain.static else find_library(package, self.toolchain)


def local_machine(target: str | None = None, cpu: int | None = None, compiler: str | None = None) -> Machine:
    wanted = target_named(target) if target else None
    toolchain = Toolchain.native(compiler)
    core = choose_core(local_cores(toolchain), wanted, cpu)
    return Machine(core, target_of(core), toolchain.tuned_for(target_of(core)))


@cache
def local_cores(toolchain: Toolchain) -> list[Core]:
    """Every CPU that this process may use."""
    result = subprocess.run([build_probe(toolchain)], capture_output=True, text=True, check=False)
    if result.returncode or not result.stdout:
        raise HarnessError(f"the CPU probe failed with status {result.returncode}: {result.stderr.strip()}")
    return parse_cores(result.stdout)


def parse_cores(probe_output: str) -> list[Core]:
    return [Core.model_validate_json(line) for line in probe_output.splitlines() if line.strip()]


def choose_core(cores: list[Core], target: Target | None = None, cpu: int | None = None) -> Core:
    """By default the last CPU of the first one's type: performance cores come first, and CPU 0 is busiest."""
    candidates = [core for core in cores if cpu in (None, core.cpu)]
    if not candidates:
        raise unknown("CPU", str(cpu), [str(core.cpu) for core in cores])
    wanted = target or target_of(candidates[0])
    matching = [core for core in candidates if target_of(core).name == wanted.name]
    if not matching:
        found = ", ".join(dict.fromkeys(target_of(core).name for core in candidates))
        subject = "this machine has" if cpu is None else f"CPU {cpu} is"
        raise UsageError(f"{subject} {found}, not {wanted.name}")
    return matching[-1]
