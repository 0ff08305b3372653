"""The built-in timing under `likwid-pin`, and then a counter group for each cell, through the marker API."""

import os
import re

from widebench.harness import plan
from widebench.harness.backends import Package
from widebench.harness.build.packages import not_found
from widebench.harness.engines import _tools, builtin
from widebench.harness.errors import HarnessError
from widebench.harness.findings import Findings

MAIN = builtin.MAIN
COUNTING_MAIN = "engines/likwid.cpp"
MARKER_PACKAGE = Package(name="Likwid", target="Likwid::Likwid", debian="likwid")
USUAL_EVENTS = "BRANCH"  # a group that nearly every core has, with its cycles and instructions

_INSTRUCTIONS = ("INSTR_RETIRED_ANY", "RETIRED_INSTRUCTIONS", "INST_RETIRED")  # Intel, AMD, Arm


def measure(findings: Findings) -> None:
    if not findings.prepared.ids:
        return
    cpu = str(findings.prepared.machine.core.cpu)
    try:
        cpu = _likwid_cpu(findings)
        builtin.measure(findings, _pin(cpu))
        if not findings.verdicts:
            raise HarnessError("likwid-pin ran nothing")
    except HarnessError as error:
        _tools.report(findings, f"the runner pinned itself: {error}")
        findings.failures.clear()
        builtin.measure(findings)
    try:
        _count(findings, cpu)
    except HarnessError as error:
        _tools.report(findings, f"counts are missing: {error}")


def _pin(cpu: str) -> list[str]:
    return ["likwid-pin", "-q", "-c", cpu]


def _likwid_cpu(findings: Findings) -> str:
    """What likwid calls our CPU: inside a cpuset it goes by position. The runner refuses any other CPU."""
    machine, runner = findings.prepared.machine, findings.prepared.runner.path
    position = sorted(os.sched_getaffinity(0)).index(machine.core.cpu)
    errors = []
    for name in (str(machine.core.cpu), f"L:N:{position}"):
        try:
            if _tools.run_under(_pin(name), runner, [plan.opening(machine)]):
                return name
            errors.append(HarnessError("likwid-pin ran nothing"))
        except HarnessError as error:
            errors.append(error)
    raise errors[0]


def _count(findings: Findings, cpu: str) -> None:
    prepared, calls = findings.prepared, _tools.calls_to_count(findings)
    if not calls:
        return
    # Asked first, since on a processor that it does not know, it takes ten seconds to fail.
    if "No groups" in _tools.run_tool(["likwid-perfctr", "-a"]):
        raise HarnessError("likwid-perfctr does not know this processor")
    library = prepared.machine.library(MARKER_PACKAGE)
    if not library:
        raise HarnessError(not_found(MARKER_PACKAGE))

    lines = [
        *prepared.lines(list(calls), recheck=True),
        *(plan.line("measure", id=number, calls=count) for number, count in calls.items()),
    ]
    command = ["likwid-perfctr", "-C", cpu, "-g", findings.events or USUAL_EVENTS, "-m"]
    runner = _tools.counting_runner(findings, COUNTING_MAIN, (library,))
    counted = 0
    for record in _tools.run_under(command, runner, lines):
        # Counters that cannot be reached all read zero.
        if record["record"] == "counted" and any(record["counts"].values()):
            counts = _tools.per_message(findings, record["id"], calls[record["id"]], record["counts"])
            instructions = next((counts[name] for name in _INSTRUCTIONS if counts.get(name)), None)
            events = {"likwid_" + re.sub(r"\W+", "_", name.lower()): value for name, value in counts.items()}
            _tools.add_counts(findings, record["id"], events, instructions)
            counted += 1
    if counted < len(calls):
        raise HarnessError(f"likwid-perfctr counted nothing in {len(calls) - counted} of {len(calls)} cells")
