"""The options that say what to time."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from widebench.cli.options import parse_sizes
from widebench.harness.catalog import Catalog
from widebench.harness.scenarios import THROUGHPUT, Scenario

if TYPE_CHECKING:
    from widebench.harness.machine import Machine
    from widebench.harness.request import Request

DEFAULT_SIZES = "512,4k"
DEFAULT_OPS = "encrypt,decrypt"
DEFAULT_CASES = THROUGHPUT

Sizes = Annotated[
    str, Option("--sizes", metavar="SIZES", help="Message lengths in bytes; k and M are powers of 1024.")
]
Ops = Annotated[
    str, Option("--ops", metavar="OPS", help="Any of encrypt, decrypt, setkey, and a mode's own.")
]
Cases = Annotated[
    str,
    Option(
        "--cases",
        metavar="CASES",
        help="Any of throughput, latency, in-place, cold, misaligned[=N] and distance=N; + combines them.",
    ),
]
Batch = Annotated[int, Option("--batch", metavar="N", help="Messages handed to one call.")]
TweakBytes = Annotated[
    int | None,
    Option(
        "--tweak-bytes",
        metavar="N",
        min=0,
        max=2**16,
        help="Tweak or nonce length. Default: each mode's usual.",
    ),
]
AadBytes = Annotated[
    int, Option("--aad-bytes", metavar="N", min=0, max=2**20, help="An AEAD's associated data.")
]
RequireCounters = Annotated[
    bool, Option("--require-counters", help="Fail rather than calibrate, if cycles cannot be counted.")
]
Out = Annotated[Path, Option("--out", metavar="DIR", help="Where to save the run file.")]


def requests(
    catalog: Catalog,
    machine: "Machine",
    *,
    modes: str | None,
    impls: str,
    sizes: str,
    ops: str,
    cases: str,
    batch: int,
    tweak_bytes: int | None,
    aad_bytes: int,
) -> list["Request"]:
    from widebench.harness.request import Request

    chosen = catalog.headline() if modes is None else catalog.select(modes)
    operations = [op.strip().lower() for op in ops.split(",") if op.strip()]
    scenarios = [Scenario.parse(case) for case in [case for case in cases.split(",") if case.strip()] or [""]]
    return [Request(chosen, impls, parse_sizes(sizes), operations, batch, tweak_bytes, aad_bytes, scenarios)]
