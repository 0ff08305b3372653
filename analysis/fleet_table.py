"""One table across a fleet: a line for each implementation on each core, and columns for each size."""

from collections.abc import Sequence
from itertools import product

from widebench.analysis.formats import Grid, show
from widebench.analysis.rows import SweepRow, rows_of
from widebench.harness.fleet.outcomes import Outcome
from widebench.harness.fleet.results import load_run
from widebench.harness.request import Request
from widebench.harness.runs import Cell, Clock, ModeFacts, Run, Status
from widebench.harness.scenarios import THROUGHPUT

_ALWAYS_SHOWN = ("mode", "host", "target", "impl")
# Each gets a column only if it is unusual, or tells apart lines that those before it do not.
_SOMETIMES_SHOWN = ("case", "batch", "tweak_bytes", "aad_bytes", "compiler", "flags")
_USUAL = {"case": THROUGHPUT, "batch": 1}
_EMULATED = "emulated: instructions executed under QEMU; neither cycles nor time"


def fleet_table(
    outcomes: Sequence[Outcome], requests: Sequence[Request], interrupted: bool
) -> tuple[list[SweepRow], list[Grid]]:
    """A host without a run file gets a blank row for each cell that it would have been asked for."""
    rows: list[SweepRow] = []
    host_notes = []
    for outcome in outcomes:
        runs = [load_run(path) for path in outcome.runs]
        for path, run in zip(outcome.runs, runs, strict=True):
            rows += rows_of(run, path.name)
            host_notes.append(_describe(outcome.name, run))
        status, reason = _why_blank(outcome, interrupted)
        expected: Sequence[str | None] = outcome.targets or ([] if runs else [outcome.declared])
        for target in expected:
            if target not in {run.target for run in runs}:
                rows += _blank_rows(outcome.name, target, requests, status, reason)
        if outcome.failure or not outcome.runs:
            host_notes.append(f"{outcome.name}: {status}: {reason}")
    if any(row["clock"] == "emulated" for row in rows):
        host_notes.append(_EMULATED)

    ops = list(dict.fromkeys(row["op"] for row in rows))
    parts = [[row for row in rows if row["op"] == op] for op in ops]
    return rows, [_grid(part, host_notes if part is parts[-1] else []) for part in parts]


def _why_blank(outcome: Outcome, interrupted: bool) -> tuple[Status, str]:
    if outcome.failure:
        return "failed", outcome.failure
    if outcome.targets == []:
        return "skipped", "it has no core of the type asked for"
    return ("skipped", "interrupted") if interrupted else ("failed", "Ansible stopped before it was done")


def _describe(host: str, run: Run) -> str:
    facts = [run.core.brand if run.core else "", run.build.compiler if run.build else "", run.clock.detail]
    return f"{host}, {run.target}: " + "; ".join(filter(None, [*facts, f"{run.created:%Y-%m-%d %H:%M} UTC"]))


def _blank_rows(
    host: str, target: str | None, requests: Sequence[Request], status: Status, reason: str
) -> list[SweepRow]:
    cells = [
        Cell(
            mode=mode.name,
            impl=request.impls,
            op=op,
            bytes=size,
            batch=request.batch,
            tweak_bytes=mode.usual_tweak_bytes if request.tweak_bytes is None else request.tweak_bytes,
            aad_bytes=request.aad_bytes if mode.kind == "aead" else 0,
            case=str(case),
            status=status,
            reason=reason,
        )
        for request in requests
        for mode, op, case, size in product(request.modes, request.ops, request.cases, request.sizes)
    ]
    facts = {mode.name: ModeFacts.of(mode) for request in requests for mode in request.modes}
    run = Run(target="", engine="", clock=Clock(label="calibrated"), modes=facts, cells=cells)
    unknown = {"clock": None, "engine": None, "created": None, "run": None}
    return [row | unknown | {"target": target, "host": host} for row in rows_of(run)]


def _grid(rows: list[SweepRow], closing_notes: list[str]) -> Grid:
    """Counted, calibrated and emulated figures never share a column."""
    fields = _line_fields(rows)
    modes = list(dict.fromkeys(row["mode"] for row in rows))
    lines: dict[tuple[object, ...], list[SweepRow]] = {}
    for row in sorted(rows, key=lambda row: modes.index(row["mode"])):
        lines.setdefault(tuple(row[field] for field in fields), []).append(row)

    figures = {}
    clocks = dict.fromkeys(row["clock"] for row in rows if row["clock"])
    for clock, size in product(clocks, sorted({row["bytes"] for row in rows})):
        unit, field = _figure(clock, per_byte=bool(size) and rows[0]["op"] != "setkey")
        cells = (
            next((row[field] for row in line if (row["clock"], row["bytes"]) == (clock, size)), None)
            for line in lines.values()
        )
        figures[f"{size} B\n{clock}\n{unit}"] = [show(cell) for cell in cells]

    table = {field: [show(line[0][field]) for line in lines.values()] for field in fields} | figures
    standings = [", ".join(filter(None, (line[0]["security"], line[0]["caveat"]))) for line in lines.values()]
    if any(standings):
        table["security"] = standings
    return Grid(
        [heading.replace("_", " ") for heading in table],
        list(zip(*table.values(), strict=True)),
        [heading in figures for heading in table],
        f"{rows[0]['op']} across the fleet",
        [*_reasons(rows), *closing_notes],
    )


def _line_fields(rows: Sequence[SweepRow]) -> list[str]:
    def count_lines(fields: Sequence[str]) -> int:
        return len({tuple(row[field] for field in fields) for row in rows})

    fields: list[str] = list(_ALWAYS_SHOWN)
    for field in _SOMETIMES_SHOWN:
        is_unusual = field in _USUAL and any(row[field] != _USUAL[field] for row in rows)
        if is_unusual or count_lines([*fields, field]) > count_lines(fields):
            fields.append(field)
    return fields


def _figure(clock: str, per_byte: bool) -> tuple[str, str]:
    """Its unit and its field."""
    unit, count = ("instr", "instructions") if clock == "emulated" else ("cycles", "cycles")
    return (f"{unit}/B", f"{count}_per_byte") if per_byte else (unit, f"{count}_per_op")


def _reasons(rows: Sequence[SweepRow]) -> list[str]:
    """A host that gave nothing has one note, at the end, instead of one for each cell."""
    sizes: dict[str, list[str]] = {}
    for row in rows:
        if row["reason"] and row["run"]:
            status = "" if row["status"] == "ok" else f"{row['status']}: "
            note = f"{row['host']}, {row['target']}: {row['mode']} on {row['impl']}: {status}{row['reason']}"
            sizes.setdefault(note, []).append(str(row["bytes"]))
    return [f"{note} ({', '.join(dict.fromkeys(where))} B)" for note, where in sizes.items()]
