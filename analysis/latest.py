"""The newest result of each kind among many run files. Named tables, plots and the report start from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from widebench.analysis.attacks.results import AttackRow, AttackRun
from widebench.analysis.frames import frame_of
from widebench.analysis.rows import SweepRow, row_of
from widebench.analysis.toy.results import Series, ToyRun
from widebench.harness.catalog import Catalog
from widebench.harness.errors import UsageError
from widebench.harness.files import validate
from widebench.harness.runfiles import find_files, read_document
from widebench.harness.runs import Cell, ModeFacts, Run
from widebench.harness.scenarios import THROUGHPUT
from widebench.harness.sweep import DEFAULT_ENGINE, EMULATED_ENGINE


@dataclass(frozen=True)
class Timed:
    name: str  # of the run file
    run: Run  # without its cells
    cell: Cell

    @property
    def precedence(self) -> tuple[object, ...]:
        """A skipped cell hides nothing, nor does a cross-check by another engine. A newer failure does."""
        own_engine = self.run.engine in (DEFAULT_ENGINE, EMULATED_ENGINE)
        return self.cell.status != "skipped", own_engine, self.run.created, self.name


@dataclass(frozen=True)
class Tried:
    name: str
    run: AttackRun
    row: AttackRow

    @property
    def key(self) -> str:
        return f"{self.row.attack} on {self.row.mode}"


class Latest:
    """Files are read one at a time, and a result is dropped once a newer one replaces it."""

    def __init__(self, paths: Sequence[Path], catalog: Catalog) -> None:
        self.catalog = catalog
        self.modes = {mode.name: mode for mode in catalog}
        self.skipped: list[str] = []  # the names of the files that could not be read
        self.problems: list[str] = []  # the path of each, and why
        self.attacks: dict[tuple[str, str], Tried] = {}  # by attack and mode
        self.toy: dict[tuple[str, str], Series] = {}  # by experiment and mode
        self._timed: dict[tuple[object, ...], Timed] = {}
        self._stored_facts: dict[str, ModeFacts] = {}

        others: list[tuple[str, AttackRun | ToyRun]] = []
        names: set[str] = set()
        for path in find_files(paths):
            name = path.name if path.name not in names else f"{path.name} ({len(names)})"
            names.add(name)
            try:
                document = read_document(path)
                if document["content"] == "sweep":
                    self._add_sweep(name, validate(Run, document, path))
                elif document["content"] == "attacks":
                    others.append((name, validate(AttackRun, document, path)))
                elif document["content"] == "toy":
                    others.append((name, validate(ToyRun, document, path)))
            except UsageError as error:
                self.skipped.append(name)
                self.problems.append(str(error))
        for name, run in sorted(others, key=lambda pair: (pair[1].created, pair[0])):
            if isinstance(run, AttackRun):
                self.attacks |= {(row.attack, row.mode): Tried(name, run, row) for row in run.rows}
                self._note_facts(run.modes)
            else:
                self.toy |= {(series.experiment, series.mode): series for series in run.series}

    def _add_sweep(self, name: str, run: Run) -> None:
        header = run.model_copy(update={"cells": []})
        self._note_facts(run.modes)
        for cell in run.cells:
            place = run.target, run.clock.label, run.origin or ""
            what = cell.mode, cell.impl, cell.op, cell.bytes, cell.batch, cell.tweak_bytes, cell.aad_bytes
            key, timed = (*place, *what, cell.case), Timed(name, header, cell)
            if key not in self._timed or timed.precedence > self._timed[key].precedence:
                self._timed[key] = timed

    def _note_facts(self, modes: dict[str, ModeFacts]) -> None:
        """Once broken, a mode stays so."""
        for mode, facts in modes.items():
            if mode not in self._stored_facts or not self._stored_facts[mode].broken:
                self._stored_facts[mode] = facts

    @cached_property
    def timed(self) -> list[Timed]:
        return [self._timed[key] for key in sorted(self._timed)]

    @cached_property
    def runs(self) -> dict[str, Run]:
        """Those that still supply a cell, by file name."""
        return {timed.name: timed.run for timed in self.timed}

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Sweep rows. The column `cell` is the place of each in `timed`."""
        frame = frame_of([row_of(timed.run, timed.cell, timed.name) for timed in self.timed])
        return frame.reset_index(names="cell")

    @cached_property
    def plain(self) -> pd.DataFrame:
        """Without latency, cold caches and the other special cases."""
        return self.cells[self.cells["case"] == THROUGHPUT]

    def facts(self, name: str) -> ModeFacts | None:
        """Today's manifest overrules the run files, and a stored attack overrules both."""
        facts = ModeFacts.of(self.modes[name]) if name in self.modes else self._stored_facts.get(name)
        if not facts or facts.broken:
            return facts
        for (attack, mode), tried in self.attacks.items():
            if mode == name and tried.row.successes and not tried.row.ideal_successes:
                claimed = facts.security.removeprefix("stands (").removesuffix(")").split(", ")
                known = tried.run.attacks.get(attack)
                if refuted := [notion for notion in claimed if known and notion in known.breaks]:
                    security = f"broken ({', '.join(refuted)}) by {attack}"
                    return facts.model_copy(update={"broken": True, "security": security})
        return facts


def records(frame: pd.DataFrame) -> list[SweepRow]:
    """With None for whatever is missing."""
    rows: list[dict[Any, Any]] = frame.to_dict("records")
    return [{name: None if pd.isna(value) else value for name, value in row.items()} for row in rows]
