"""Builds, verifies and times, on this machine."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from widebench.harness import engines
from widebench.harness.build.packages import Library, not_found
from widebench.harness.build.toolchain import Toolchain
from widebench.harness.engines import builtin
from widebench.harness.errors import UsageError, unknown
from widebench.harness.findings import Findings
from widebench.harness.machine import Machine, local_cores, local_machine
from widebench.harness.prepared import prepare
from widebench.harness.request import Request, tasks_for
from widebench.harness.runs import Clock, Run
from widebench.harness.targets import target_of

DEFAULT_ENGINE = "builtin"
EMULATED_ENGINE = "qemu"


def sweep(
    requests: Sequence[Request],
    machine: Machine,
    engine: str | None = None,
    seed: int = 0,
    *,
    events: str | None = None,
    require_counters: bool = False,
) -> Run:
    """Ctrl-C during the timing gives a run that is not `complete`."""
    name = engine or (EMULATED_ENGINE if machine.emulator else DEFAULT_ENGINE)
    module = _engine_module(name, machine)
    libraries = _libraries(module, machine)
    if events and not hasattr(module, "USUAL_EVENTS"):
        raise UsageError(f"the {name} engine takes no --events; perf and likwid do")
    tasks = tasks_for(requests, machine)
    if require_counters:
        if machine.emulator or libraries:
            raise UsageError(f"the {name} engine never counts cycles, so it cannot meet --require-counters")
        require_counted(builtin.survey(machine)[0])

    findings = Findings(prepare(tasks, machine, seed, module.MAIN, libraries), events=events)
    try:
        module.measure(findings)
    except KeyboardInterrupt:
        findings.complete = False
    if require_counters and findings.measurements:  # the counter may have been taken in the meantime
        require_counted(findings.clock)
    return findings.to_run(name)


def require_counted(clock: Clock) -> None:
    if clock.label != "counted":
        raise UsageError(f"--require-counters is not met: {clock.detail}")


def machines_to_sweep(target: str | None, cpu: int | None, compiler: str | None) -> list[Machine]:
    """One for each type of core, unless a target or a CPU is named."""
    if target or cpu is not None:
        return [local_machine(target, cpu, compiler)]
    last_cpus = {target_of(core).name: core.cpu for core in local_cores(Toolchain.native(compiler))}
    return [local_machine(None, number, compiler) for number in last_cpus.values()]


def _engine_module(name: str, machine: Machine) -> ModuleType:
    modules = [module.name for module in pkgutil.iter_modules(engines.__path__)]
    names = [module.replace("_", "-") for module in modules if not module.startswith("_")]
    usable = [other for other in names if (other == EMULATED_ENGINE) == bool(machine.emulator)]
    if name not in usable:
        raise unknown("engine", name, usable)
    return import_module(f"{engines.__name__}.{name.replace('-', '_')}")


def _libraries(module: ModuleType, machine: Machine) -> tuple[Library, ...]:
    if not hasattr(module, "PACKAGE"):
        return ()
    if library := machine.library(module.PACKAGE):
        return (library,)
    raise UsageError(not_found(module.PACKAGE))
