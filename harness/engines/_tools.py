"""Runs the runner under a counting tool, which may be absent, fail, crash or hang."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from widebench.harness import plan
from widebench.harness.build.packages import Library
from widebench.harness.build.products import build_runner
from widebench.harness.errors import HarnessError
from widebench.harness.findings import Findings
from widebench.harness.progress import warn

PATIENCE_SECONDS = 60
_COUNTED_NS = 20e6  # for each cell, so that switching the counters costs a thousandth


def run_tool(command: Sequence[str | Path], pass_fds: Sequence[int] = (), cells: int = 0) -> str:
    """Its output. Raises HarnessError, with one line that names no folder, if it does not succeed."""
    name, seconds = Path(command[0]).name, PATIENCE_SECONDS + cells
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env=os.environ | {"LC_ALL": "C"},
            pass_fds=pass_fds,
            process_group=0,
        )
    except OSError as error:
        cause = "is not installed" if isinstance(error, FileNotFoundError) else f"failed: {error.strerror}"
        raise HarnessError(f"{name} {cause}") from error
    with process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired as error:
            raise HarnessError(f"{name} hung for {seconds} s") from error
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode < 0:
        raise HarnessError(f"{name} crashed ({signal.strsignal(-process.returncode)})")
    if process.returncode:
        refusals = re.findall(r'"record":"error".*"message":"(.*)"', output)
        lines = [
            line.strip()
            for line in [*refusals, *errors.splitlines()]
            if line.strip(" :") not in ("", "Error")
        ]
        cause = ": " + re.sub(r"[^\s'\[]*/(?=[^\s/]+)", "", lines[0])[:160] if lines else ""
        raise HarnessError(f"{name} failed with status {process.returncode}{cause}")
    return output


def run_under(
    tool: Sequence[str], runner: Path, lines: Sequence[str], pass_fds: Sequence[int] = ()
) -> list[plan.Record]:
    with tempfile.NamedTemporaryFile("w", suffix=".plan") as file:
        file.writelines(lines)
        file.flush()
        cells = sum(line.startswith("cell ") for line in lines)
        return list(plan.parse_records(run_tool([*tool, runner, file.name], pass_fds, cells).splitlines()))


def counting_runner(findings: Findings, main: str, libraries: tuple[Library, ...] = ()) -> Path:
    return build_runner(findings.prepared.runner.linked, findings.prepared.machine, main, libraries).path


def calls_to_count(findings: Findings) -> dict[int, int]:
    """For each task that was timed."""
    calls = {}
    for number in findings.timeable():
        task, measurement = findings.prepared.tasks[number], findings.measurements.get(number)
        if task.case.cold:
            report(findings, "cold cases have no counts, since the evictions would be counted too")
        elif measurement and measurement.ns:
            calls[number] = max(1, round(_COUNTED_NS / (measurement.ns * task.batch)))
    return calls


def per_message(findings: Findings, number: int, calls: int, totals: Mapping[str, float]) -> dict[str, float]:
    messages = calls * findings.prepared.tasks[number].batch
    return {name: float(f"{total / messages:.5g}") for name, total in totals.items()}


def add_counts(
    findings: Findings, number: int, events: Mapping[str, float], instructions: float | None
) -> None:
    update = {"events": dict(events), "instructions": instructions}
    findings.measurements[number] = findings.measurements[number].model_copy(update=update)


def report(findings: Findings, note: str) -> None:
    """Says once what is missing, now and in the run file."""
    if note not in findings.notes:
        findings.notes.append(note)
        warn(note)
