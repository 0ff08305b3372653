"""A run laid out for people: a line for each implementation, and columns for each size."""

from collections import Counter
from collections.abc import Iterable, Sequence

from widebench.analysis.formats import Grid, show
from widebench.analysis.rows import SweepRow, rows_of
from widebench.harness.runs import Run
from widebench.harness.scenarios import THROUGHPUT

YARDSTICK_MODE = "xts-aes256"

_LABELS = {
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
    ops = list(dict.fromkeys(row["op"] for row in rows))
    return [
        _grid(run, op, [row for row in rows if row["op"] == op], _run_notes(run) if op == ops[-1] else [])
        for op in ops
    ]


def _grid(run: Run, op: str, rows: list[SweepRow], closing_notes: list[str]) -> Grid:
    lines: dict[_Line, dict[int, SweepRow]] = {}
    for row in rows:
        lines.setdefault(tuple(row[name] for name in _LINE_FIELDS), {})[row["bytes"]] = row
    firsts = [next(iter(line.values())) for line in lines.values()]
    cost = "instructions_per_op" if run.clock.label == "emulated" else "cycles_per_op"
    yardstick = _yardstick(lines.values(), cost)

    names = _line_names(firsts)
    figures: dict[str, list[str]] = {}
    for size in sorted({row["bytes"] for row in rows}):
        cells = [line.get(size, {}) for line in lines.values()]
        unit = yardstick.get(size, {}).get(cost)
        columns = {
            heading: [_figure(cell, name) for cell in cells]
            for heading, name in _figures(run, op, size).items()
        }
        columns["x XTS"] = [f"{cell[cost] / unit:.2f}" if unit and cell.get(cost) else "" for cell in cells]
        first, *others = columns
        figures[f"{size} B\n{first}"] = columns[first]
        figures |= {f"{size} B\n{heading}": columns[heading] for heading in others if any(columns[heading])}
    ideals = [
        max((r["ideal_cycles_per_byte"] or 0 for r in line.values()), default=0) for line in lines.values()
    ]
    if any(ideals):
        figures["ideal\ncycles/B"] = [show(ideal or None) for ideal in ideals]
    standing = {"security": [", ".join(filter(None, (row["security"], row["caveat"]))) for row in firsts]}

    notes = _reasons(rows)
    if yardstick:
        impl = next(iter(yardstick.values()))["impl"]
        closing_notes = closing_notes and [
            f"x XTS: the cost over that of {YARDSTICK_MODE} on {impl}",
            *closing_notes,
        ]
    table = names | figures | standing
    return Grid(
        headings=list(table),
        cells=list(zip(*table.values(), strict=True)),
        numeric=[heading in figures for heading in table],
        title=f"{op} on {run.target} ({run.clock.label})",
        notes=notes + closing_notes,
    )


def _figures(run: Run, op: str, size: int) -> dict[str, str]:
    """Each heading's field."""
    whole = op == "setkey" or size == 0
    if run.clock.label == "emulated":
        return (
            {"instr": "instructions_per_op"}
            if whole
            else {"instr/B": "instructions_per_byte", "instr": "instructions_per_op"}
        )
    return (
        {"cycles": "cycles_per_op", "ns": "ns_per_op"}
        if whole
        else {"cycles/B": "cycles_per_byte", "MB/s": "mb_per_s"}
    )


def _figure(row: SweepRow, name: str) -> str:
    value = row.get(name)
    return show(value) if value is None or name.endswith("per_byte") else f"{value:.0f}"


def _line_names(firsts: Sequence[SweepRow]) -> dict[str, list[str]]:
    """Batch and lengths get a column only where they tell lines apart, or where there is a batch."""
    variants = {(row["mode"], row["tweak_bytes"], row["aad_bytes"]) for row in firsts}
    fields = ["mode", "impl"]
    if any(row["case"] != THROUGHPUT for row in firsts):
        fields.append("case")
    if any(row["batch"] != 1 for row in firsts):
        fields.append("batch")
    if len(variants) > len({row["mode"] for row in firsts}):
        fields += ["tweak_bytes", "aad_bytes"]
    return {name.replace("_", "\n"): [str(row[name]) for row in firsts] for name in fields}


def _yardstick(lines: Iterable[dict[int, SweepRow]], cost: str) -> dict[int, SweepRow]:
    """The line of XTS that is fastest at its largest size."""
    candidates = [
        line for line in lines if line[max(line)]["mode"] == YARDSTICK_MODE and line[max(line)][cost]
    ]
    return min(candidates, key=lambda line: line[max(line)][cost] / max(1, max(line)), default={})


def _reasons(rows: Sequence[SweepRow]) -> list[str]:
    sizes: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        if row["reason"]:
            status = "" if row["status"] == "ok" else f"{row['status']}: "
            key = f"{row['mode']} on {row['impl']}", f"{status}{row['reason']}"
            sizes.setdefault(key, []).append(str(row["bytes"]))
    return [f"{who} at {', '.join(where)} B: {why}" for (who, why), where in sizes.items()]


def _run_notes(run: Run) -> list[str]:
    notes = [_LABELS.get(run.clock.label, run.clock.label), run.clock.detail]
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
    hardware = [run.core.brand if run.core else "", run.build.compiler if run.build else ""]
    notes.append(
        "; ".join(filter(None, [*hardware, f"{run.engine} engine", f"{run.created:%Y-%m-%d %H:%M} UTC"]))
    )
    return list(filter(None, notes))
