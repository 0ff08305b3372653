"""A run's cells as flat rows."""

from typing import Any

from widebench.harness.runs import Cell, Measurement, Run

SweepRow = dict[str, Any]


def rows_of(run: Run, name: str = "") -> list[SweepRow]:
    return [row_of(run, cell, name) for cell in run.cells]


def row_of(run: Run, cell: Cell, name: str) -> SweepRow:
    found, facts = cell.measurement or _NOTHING, run.modes.get(cell.mode)
    length = 0 if cell.op == "setkey" else cell.bytes

    def per_byte(value: float | None) -> float | None:
        return float(f"{value / length:.6g}") if value is not None and length else None

    return {
        "mode": cell.mode,
        "impl": cell.impl,
        "target": run.target,
        "op": cell.op,
        "bytes": cell.bytes,
        "batch": cell.batch,
        "cycles_per_byte": per_byte(found.cycles),
        "ci_low": per_byte(found.cycles_low),
        "ci_high": per_byte(found.cycles_high),
        "ns_per_op": found.ns,
        "instructions_per_byte": per_byte(found.instructions),
        "ideal_cycles_per_byte": cell.ideal_cycles_per_byte,
        "clock": run.clock.label,
        "status": cell.status,
        "reason": cell.reason,
        "cycles_per_op": found.cycles,
        "instructions_per_op": found.instructions,
        "mb_per_s": round(1000 * length / found.ns, 1) if found.ns and length else None,
        "tweak_bytes": cell.tweak_bytes,
        "aad_bytes": cell.aad_bytes,
        "case": cell.case,
        "offset": cell.offset,
        "distance": cell.distance,
        "samples": sum(map(len, found.samples)),
        "set_aside": sum(map(len, found.set_aside.values())),
        "kind": facts.kind if facts else None,
        "security": facts.security if facts else None,
        "caveat": facts.caveat or None if facts else None,
        "host": run.host.get("name"),
        "engine": run.engine,
        "compiler": run.build.compiler if run.build else None,
        "flags": " ".join(run.build.flags) if run.build else None,
        "origin": run.origin,
        "created": run.created.isoformat(),
        "run": name,
        **found.events,
    }


_NOTHING = Measurement()
