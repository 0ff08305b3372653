"""Builds, verifies and times, on this machine."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module

from widebench.harness import engines
from widebench.harness.errors import unknown
from widebench.harness.findings import Findings
from widebench.harness.machine import Machine
from widebench.harness.prepared import prepare
from widebench.harness.request import Request, tasks_for
from widebench.harness.runs import Run

DEFAULT_ENGINE = "builtin"
EMULATED_ENGINE = "qemu"


def sweep(requests: Sequence[Request], machine: Machine, engine: str | None = None, seed: int = 0) -> Run:
    """Ctrl-C during the timing gives a run that is not `complete`."""
    name = engine or (EMULATED_ENGINE if machine.emulator else DEFAULT_ENGINE)
    modules = {
        module.name.replace("_", "-"): module.name for module in pkgutil.iter_modules(engines.__path__)
    }
    usable = [other for other in modules if (other == EMULATED_ENGINE) == bool(machine.emulator)]
    if name not in usable:
        raise unknown("engine", name, usable)
    module = import_module(f"{engines.__name__}.{modules[name]}")

    findings = Findings(prepare(tasks_for(requests, machine), machine, seed, module.MAIN))
    try:
        module.measure(findings)
    except KeyboardInterrupt:
        findings.complete = False
    return findings.to_run(name)
