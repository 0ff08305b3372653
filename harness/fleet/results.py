"""Turns what a job wrote into runs, and remembers which hosts are finished."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from widebench.harness import plan, runfiles
from widebench.harness.engines import builtin, qemu
from widebench.harness.errors import HarnessError, UsageError
from widebench.harness.files import validate, write_atomically
from widebench.harness.findings import Findings
from widebench.harness.prepared import Prepared
from widebench.harness.runs import Run
from widebench.harness.sweep import DEFAULT_ENGINE, EMULATED_ENGINE
from widebench.harness.targets import target_of

_GZIP_MAGIC = b"\x1f\x8b"
_RECEIPTS = ".fleet"


def read_findings(part: Prepared, records: bytes, log: bytes, complete: bool = True) -> Findings:
    findings = Findings(part, complete=complete)
    if part.machine.emulator:
        _note_counts(findings, records, log)
    else:
        _note_times(findings, records)
    return findings


def is_settled(findings: Findings, run: Run) -> bool:
    """Whether another try would add nothing. A wrong answer would recur, but a disturbance might not."""
    verified = (run.cells[number] for number in (*findings.timeable(), *findings.failures))
    return run.complete and all(cell.status != "failed" for cell in verified)


def run_of(findings: Findings, host_name: str, problem: str | None = None) -> Run:
    """`problem` says why the job ended early. It becomes the reason of each cell that was not reached."""
    run = findings.to_run(EMULATED_ENGINE if findings.prepared.machine.emulator else DEFAULT_ENGINE)
    failed = {"status": "failed", "reason": problem}
    cells = [cell.model_copy(update=failed) if cell.reason == "interrupted" else cell for cell in run.cells]
    return run.model_copy(update={"cells": cells, "host": {"name": host_name, **run.host}})


def _note_times(findings: Findings, records: bytes) -> None:
    tally = builtin.Tally(findings)
    for record in plan.parse_records(_lines(records)):
        tally.note(record)
    tally.conclude()
    # A cloud instance may wake on other hardware between the probe and the run.
    probed = findings.prepared.machine.target.name
    if findings.core and target_of(findings.core).name != probed:
        raise HarnessError(f"probed as {probed}, but the runner found {target_of(findings.core).name}")


def _note_counts(findings: Findings, records: bytes, log: bytes) -> None:
    tally = qemu.Tally(findings)
    for record in plan.parse_records(_lines(records)):
        tally.note(record)
    # With no ids, it blames no cell for the end of the log. Each had a process of its own.
    tally.note_log([], _lines(log))
    if findings.complete:
        for number in tally.wanting():
            tally.note_log([number], [])


def _lines(data: bytes) -> Iterator[str]:
    """A job that was killed leaves its last piece of compressed log unfinished."""
    stream = gzip.GzipFile(fileobj=io.BytesIO(data)) if data.startswith(_GZIP_MAGIC) else io.BytesIO(data)
    with suppress(EOFError, zlib.error):
        yield from io.TextIOWrapper(stream, encoding="utf-8", errors="replace")


def load_run(path: Path) -> Run:
    return validate(Run, runfiles.read_document(path), path)


def write_receipt(out: Path, key: str, paths: Sequence[Path]) -> None:
    """Receipts lie beside the run files, but are of no use to anyone else, so Git is told to pass them by."""
    write_atomically(out / _RECEIPTS / ".gitignore", b"*\n")
    write_atomically(out / _RECEIPTS / key, json.dumps([path.name for path in paths]).encode())


def read_receipt(out: Path, key: str) -> list[Path]:
    """A finished host's run files. None, if any has since been deleted or damaged."""
    try:
        paths = [out / name for name in json.loads((out / _RECEIPTS / key).read_bytes())]
        for path in paths:
            load_run(path)
    except (OSError, UsageError, json.JSONDecodeError):
        return []
    return paths
