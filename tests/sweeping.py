"""Small sweeps and native programs, for the tests of engines, clocks and cases."""

import json
from dataclasses import dataclass

from tests.support import ROOT, Outcome, widebench
from widebench.harness.build.runner_sources import build_program, make_all, program_jobs
from widebench.harness.build.store import Compile, Link

NATIVE = ROOT / "tests" / "native"


@dataclass
class Swept(Outcome):
    runs: list

    @property
    def row(self):
        (row,) = self.rows
        return row

    @property
    def run(self):
        (run,) = self.runs
        return run


def sweep(out, *arguments, **options):
    """By default one cell, of a mode that takes 64 cycles for each byte."""
    one_cell = "--modes=chain", "--impls=portable", "--sizes=256", "--ops=encrypt", "--format=json"
    planted = "--modes-dir", ROOT / "tests" / "data" / "planted"
    outcome = widebench("sweep", "--out", out, *planted, *one_cell, *arguments, **options)
    return Swept(**vars(outcome), runs=[json.loads(path.read_text()) for path in sorted(out.glob("*.json"))])


def native_program(name, toolchain):
    return build_program(program_jobs(NATIVE / f"{name}.cpp"), toolchain)


def preloadable(name, toolchain):
    objects = make_all([Compile(NATIVE / f"{name}.cpp")], toolchain)
    return str(make_all([Link(tuple(objects), shared=True)], toolchain)[0])
