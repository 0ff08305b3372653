from typing import Annotated

import typer

from widebench.analysis.formats import Format, render
from widebench.cli import options, sweep_options
from widebench.harness import runfiles
from widebench.harness.progress import tell

_INTERRUPTED = 130


def command(
    context: typer.Context,
    modes: options.Modes = None,
    impls: options.Impls = "best",
    sizes: sweep_options.Sizes = sweep_options.DEFAULT_SIZES,
    ops: sweep_options.Ops = sweep_options.DEFAULT_OPS,
    cases: sweep_options.Cases = sweep_options.DEFAULT_CASES,
    batch: sweep_options.Batch = 1,
    tweak_bytes: sweep_options.TweakBytes = None,
    aad_bytes: sweep_options.AadBytes = 0,
    target: options.Target = None,
    cpu: options.Cpu = None,
    compiler: options.Compiler = None,
    engine: Annotated[str | None, typer.Option(metavar="NAME", help="What does the timing.")] = None,
    seed: options.Seed = 0,
    out: sweep_options.Out = runfiles.DEFAULT_DIR,
    modes_dir: options.ModesDirs = None,
    format: options.OutputFormat = Format.TEXT,
) -> None:
    """Build, verify and time modes on this machine, save a run file, and print the table."""
    from widebench.analysis.rows import rows_of
    from widebench.analysis.sweep_table import sweep_grids
    from widebench.harness.machine import local_machine
    from widebench.harness.sweep import sweep

    machine = local_machine(target, cpu, compiler)
    requests = sweep_options.requests(
        options.catalog(context, modes_dir),
        machine,
        modes=modes,
        impls=impls,
        sizes=sizes,
        ops=ops,
        cases=cases,
        batch=batch,
        tweak_bytes=tweak_bytes,
        aad_bytes=aad_bytes,
    )
    runfiles.require_writable(out)
    run = sweep(requests, machine, engine, seed)

    path = None
    try:
        path = runfiles.save(run, out, run.target)
    finally:  # a full disk should not cost the table too
        print(render(rows_of(run, path.name if path else ""), format, sweep_grids(run)), end="")
    tell(f"saved {path}")
    if not run.complete:
        raise typer.Exit(_INTERRUPTED)
    if any(cell.status == "failed" for cell in run.cells):
        raise typer.Exit(1)
