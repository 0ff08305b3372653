"""A run laid out for people: a line for each implementation, and columns for each size."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

from widebench.analysis.formats import Grid, show
from widebench.analysis.rows import SweepRow, rows_of
from widebench.harness.runs import Run
from widebench.harness.scenarios import THROUGHPUT

YARDSTICK_MODE = "xts-aes256"

LABELS = {
    "counted": "counted: core cycles from a hardware counter",
    "calibrated": "calibrated: time converted to core cycles by an instruction chain beside each sample",
    "emulated": "emulated: instructions executed under QEMU; neither cycles nor time",
    "published": "published: figures that were not measured here",
}
_LINE_FIELDS = ("mode", "impl", "case", "batch", "tweak_bytes", "aad_bytes")

_Line = tuple[object, ...]


def sweep_grids(run: Run) -> list[Grid]:
    """One grid for each operation. Runs are never merged, so neither are their kinds of cycle."""
    rows = rows_of(run)
    grids = [_grid(run, op, part) for op, part in _by_op(rows).items()] + _count_grids(run, rows)
    return _with_closing_notes(grids, [*_yardstick_notes(rows, _cost(run)), *_run_notes(run)])


def grids_of_one_sweep(runs: Sequence[tuple[str, Run]]) -> list[Grid]:
    """Each run comes with its compiler's command. Those of one target are set side by side."""
    by_target: dict[str, dict[str, Run]] = {}
    for compiler, run in runs:
        by_target.setdefault(run.target, {})[compiler] = run
    grids = []
    for columns in by_target.values():
        grids += _side_by_side(columns) if len(columns) > 1 else sweep_grids(*columns.values())
    return grids


def _grid(run: Run, op: str, rows: list[SweepRow]) -> Grid:
    lines, cost = _lines(rows), _cost(run)
    firsts = [next(iter(line.values())) for line in lines.values()]
    yardsticks = _yardsticks(rows, cost)

    figures: dict[str, list[str]] = {}
    for size in sorted({row["bytes"] for row in rows}):
        cells = [line.get(size, {}) for line in lines.values()]
        columns = {
            heading: [_figure(cell, name) for cell in cells]
            for heading, name in _figures(run, op, size).items()
        }
        units = [yardsticks.get(first["case"], {}).get(size, {}).get(cost) for first in firsts]
        columns["x XTS"] = [
            f"{cell[cost] / unit:.2f}" if unit and cell.get(cost) else ""
            for cell, unit in zip(cells, units, strict=True)
        ]
        shown = [heading for heading in columns if any(columns[heading])] or list(columns)[:1]
        figures |= {f"{size} B\n{heading}": columns[heading] for heading in shown}
    ideals = [
        max((r["ideal_cycles_per_byte"] or 0 for r in line.values()), default=0) for line in lines.values()
    ]
    if any(ideals):
        figures["ideal\ncycles/B"] = [show(ideal or None) for ideal in ideals]
    where = ", ".join(filter(None, (run.host.get("name"), run.target)))
    return _assemble(f"{op} on {where} ({run.clock.label})", firsts, figures, _reasons(rows))


def _side_by_side(runs: dict[str, Run]) -> list[Grid]:
    """A column for each size and run. Kinds of cycle never share one."""
    rows = {name: rows_of(run) for name, run in runs.items()}
    first_run, grids = next(iter(runs.values())), []
    for op, every in _by_op([row for part in rows.values() for row in part]).items():
        firsts = {key: next(iter(line.values())) for key, line in _lines(every).items()}
        own = {name: [row for row in part if row["op"] == op] for name, part in rows.items()}
        lines = {name: _lines(part) for name, part in own.items()}
        figures = {}
        for size, (name, run) in product(sorted({row["bytes"] for row in every}), runs.items()):
            heading, field = next(iter(_figures(run, op, size).items()))
            label = "" if run.clock.label == first_run.clock.label else f" ({run.clock.label})"
            cells = (lines[name].get(key, {}).get(size, {}) for key in firsts)
            figures[f"{name}\n{size} B\n{heading}{label}"] = [_figure(cell, field) for cell in cells]
        notes = [f"{name}: {reason}" for name, part in own.items() for reason in _reasons(part)]
        title = f"{op} on {first_run.target} ({first_run.clock.label})"
        grids.append(_assemble(title, list(firsts.values()), figures, notes))
    grids += [grid for name, run in runs.items() for grid in _count_grids(run, rows[name], f" with {name}")]

    notes_of = {name: _run_notes(run) for name, run in runs.items()}
    common = [note for note in _run_notes(first_run) if all(note in notes for notes in notes_of.values())]
    others = [f"{name}: {note}" for name, notes in notes_of.items() for note in notes if note not in common]
    return _with_closing_notes(grids, common + others)


def _count_grids(run: Run, rows: list[SweepRow], qualifier: str = "") -> list[Grid]:
    """What perf, likwid or QEMU added."""
    events = dict.fromkeys(name for cell in run.cells if cell.measurement for name in cell.measurement.events)
    if not events:
        return []
    measured = [row for row in rows if row["status"] == "ok"]
    columns = [*_line_fields(measured), "op", "bytes", "ns_per_op", "cycles_per_op", "instructions_per_op"]
    title = f"counts for each message on {run.target}{qualifier}, from {run.engine}"
    return [replace(Grid.of(measured, [*columns, *events]), title=title)]


def _assemble(title: str, firsts: list[SweepRow], figures: dict[str, list[str]], notes: list[str]) -> Grid:
    table = {name.replace("_", "\n"): [str(row[name]) for row in firsts] for name in _line_fields(firsts)}
    table |= figures
    standings = [", ".join(filter(None, (row["security"], row["caveat"]))) for row in firsts]
    if any(standings):
        table["security"] = standings
    cells = list(zip(*table.values(), strict=True))
    return Grid(list(table), cells, [heading in figures for heading in table], title, notes)


def _with_closing_notes(grids: list[Grid], notes: list[str]) -> list[Grid]:
    return [*grids[:-1], *(replace(last, notes=[*last.notes, *notes]) for last in grids[-1:])]


def _by_op(rows: Sequence[SweepRow]) -> dict[str, list[SweepRow]]:
    parts: dict[str, list[SweepRow]] = {}
    for row in rows:
        parts.setdefault(row["op"], []).append(row)
    return parts


def _lines(rows: Iterable[SweepRow]) -> dict[_Line, dict[int, SweepRow]]:
    """The rows of each line, by size."""
    lines: dict[_Line, dict[int, SweepRow]] = {}
    for row in rows:
        lines.setdefault(tuple(row[name] for name in _LINE_FIELDS), {})[row["bytes"]] = row
    return lines


def _cost(run: Run) -> str:
    return "instructions_per_op" if run.clock.label == "emulated" else "cycles_per_op"


def _figures(run: Run, op: str, size: int) -> dict[str, str]:
    """Each heading's field."""
    whole = op == "setkey" or size == 0
    if run.clock.label == "emulated":
        return (
            {"instr": "instructions_per_op"}
            if whole
            else {"instr/B": "instructions_per_byte", "instr": "instructions_per_op"}
        )
    if whole:
        return {"cycles": "cycles_per_op", "ns": "ns_per_op"}
    times = {"ns": "ns_per_op"} if run.origin else {}  # which may be all that was imported
    return {"cycles/B": "cycles_per_byte", **times, "MB/s": "mb_per_s"}


def _figure(row: SweepRow, name: str) -> str:
    value = row.get(name)
    return show(value) if value is None or value < 10 or name.endswith("per_byte") else f"{value:.0f}"


def _line_fields(rows: Sequence[SweepRow]) -> list[str]:
    """The case, batch and lengths get a column only where they are unusual, or tell lines apart."""
    variants = {(row["mode"], row["tweak_bytes"], row["aad_bytes"]) for row in rows}
    fields = ["mode", "impl"]
    if any(row["case"] != THROUGHPUT for row in rows):
        fields.append("case")
    if any(row["batch"] != 1 for row in rows):
        fields.append("batch")
    if len(variants) > len({row["mode"] for row in rows}):
        fields += ["tweak_bytes", "aad_bytes"]
    return fields


def _yardsticks(rows: Sequence[SweepRow], cost: str) -> dict[str, dict[int, SweepRow]]:
    """For each case, the line of XTS that is fastest at its largest size."""
    lines = _lines(row for row in rows if row["mode"] == YARDSTICK_MODE and row[cost]).values()
    slowest_first = sorted(lines, key=lambda line: -line[max(line)][cost] / max(1, max(line)))
    return {line[max(line)]["case"]: line for line in slowest_first}


def _yardstick_notes(rows: Sequence[SweepRow], cost: str) -> list[str]:
    lines = [line for part in _by_op(rows).values() for line in _yardsticks(part, cost).values()]
    impls = " or ".join(dict.fromkeys(line[max(line)]["impl"] for line in lines))
    return [f"x XTS: the cost over that of {YARDSTICK_MODE} on {impls}"] if lines else []


def _reasons(rows: Sequence[SweepRow]) -> list[str]:
    sizes: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        if row["reason"]:
            status = "" if row["status"] == "ok" else f"{row['status']}: "
            case = "" if row["case"] == THROUGHPUT else f" ({row['case']})"
            key = f"{row['mode']} on {row['impl']}{case}", f"{status}{row['reason']}"
            sizes.setdefault(key, []).append(str(row["bytes"]))
    return [f"{who} at {', '.join(where)} B: {why}" for (who, why), where in sizes.items()]


def _run_notes(run: Run) -> list[str]:
    notes = [LABELS.get(run.clock.label, run.clock.label), run.clock.detail, *run.notes]
    measurements = [cell.measurement for cell in run.cells if cell.measurement]
    set_aside = Counter[str]()
    for measurement in measurements:
        set_aside.update({cause: len(values) for cause, values in measurement.set_aside.items()})
    if kept := sum(len(samples) for measurement in measurements for samples in measurement.samples):
        causes = ", ".join(f"{count} {cause}" for cause, count in set_aside.most_common()) or "none"
        notes.append(f"medians of {kept} samples; set aside: {causes}")
    widths = [
        (m.cycles_high - m.cycles_low) / m.cycles
        for m in measurements
        if m.cycles and m.cycles_low and m.cycles_high
    ]
    if widths:
        notes.append(f"the widest 95% confidence interval spans {max(widths):.1%} of its median")
    if not run.complete:
        notes.append("the sweep was interrupted")
    if run.origin:
        return list(filter(None, [*notes, f"imported from {run.origin}"]))
    hardware = [run.core.brand if run.core else "", run.build.compiler if run.build else ""]
    notes.append(
        "; ".join(filter(None, [*hardware, f"{run.engine} engine", f"{run.created:%Y-%m-%d %H:%M} UTC"]))
    )
    return list(filter(None, notes))
