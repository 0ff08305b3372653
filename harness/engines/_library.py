"""Times with another benchmark library. The order, the yardsticks and the statistics remain ours."""

from widebench.harness.engines import builtin
from widebench.harness.findings import Findings


def measure(findings: Findings) -> None:
    prepared = findings.prepared
    for number in prepared.ids:
        if prepared.tasks[number].case.cold:
            prepared.blanks[number] = "skipped", "a library's loop warms the cache; use the builtin engine"
    builtin.measure(findings)
