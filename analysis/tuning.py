"""Tries the build's tuning choices on one core."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import geometric_mean

from widebench.harness.errors import HarnessError
from widebench.harness.machine import Machine
from widebench.harness.progress import tell
from widebench.harness.request import Request
from widebench.harness.sweep import sweep

TUNED = ("WB_IN_FLIGHT", "WB_SCHOOLBOOK")
IN_FLIGHT = (8, 6, 4)  # the default first
NOISE = 0.01  # a smaller gain is no reason to leave an earlier choice


@dataclass(frozen=True)
class Choice:
    in_flight: int
    schoolbook: bool
    untouched: tuple[str, ...] = ()  # the target's other defines

    @property
    def defines(self) -> tuple[str, ...]:
        in_flight = [f"WB_IN_FLIGHT={self.in_flight}"] if self.in_flight != IN_FLIGHT[0] else []
        return (*in_flight, *(["WB_SCHOOLBOOK"] if self.schoolbook else []), *self.untouched)


@dataclass(frozen=True)
class Trial:
    choice: Choice
    cost: float | None  # the geometric mean of its cycles over the first choice's
    clock: str
    reason: str | None = None


def try_choices(request: Request, machine: Machine, in_flight: Sequence[int] = IN_FLIGHT) -> list[Trial]:
    """Each choice is built, verified and timed as a sweep of its own."""
    trials: list[Trial] = []
    baseline: list[float] = []
    untouched = tuple(define for define in machine.target.defines if define.partition("=")[0] not in TUNED)
    for count, schoolbook in product(in_flight, (False, True)):
        choice = Choice(count, schoolbook, untouched)
        tell(f"trying {' '.join(choice.defines) or 'the defaults'}")
        target = machine.target.model_copy(update={"defines": choice.defines})
        run = sweep([request], replace(machine, target=target, toolchain=machine.toolchain.tuned_for(target)))
        if not run.complete:
            raise KeyboardInterrupt
        cycles = [
            cell.measurement.cycles for cell in run.cells if cell.measurement and cell.measurement.cycles
        ]
        failure = next((f"{cell.mode}: {cell.reason}" for cell in run.cells if cell.status == "failed"), None)
        if not trials and (failure or not cycles):
            raise HarnessError(f"there is nothing to compare with: {failure or 'no cell gave cycles'}")
        baseline = baseline or cycles
        cost = None if failure else geometric_mean(cycles) / geometric_mean(baseline)
        trials.append(Trial(choice, cost, run.clock.label, failure))
    return trials


def best(trials: Sequence[Trial]) -> Choice:
    least = min(trial.cost for trial in trials if trial.cost)
    return next(trial.choice for trial in trials if trial.cost and trial.cost <= least * (1 + NOISE))
