from pathlib import Path
from typing import Annotated

import typer

from widebench.analysis.formats import Format, render
from widebench.cli import options
from widebench.harness import runfiles
from widebench.harness.errors import UsageError
from widebench.harness.progress import tell


def command(
    sources: Annotated[
        list[Path] | None,
        typer.Option(
            "--from", metavar="RUN_OR_DIR", help="Run files, or folders of them. Default: results/runs."
        ),
    ] = None,
    _modes_dir: options.ModesDirs = None,
    format: options.OutputFormat = Format.TEXT,
) -> None:
    """Print saved runs."""
    from widebench.analysis.rows import rows_of
    from widebench.analysis.sweep_table import sweep_grids
    from widebench.harness.runs import Run

    problems: list[str] = []
    paths = sources or [runfiles.DEFAULT_DIR]
    rows, grids = [], []
    for path, run in runfiles.load_each(Run, paths, problems):
        rows += rows_of(run, path.name)
        grids += sweep_grids(run) if format not in (Format.JSON, Format.CSV) else []
    for problem in problems:
        tell(f"skipped {problem}")
    if rows:
        print(render(rows, format, grids), end="")
    if problems:
        raise typer.Exit(1)
    if not rows:
        raise UsageError(f"there is no sweep in {', '.join(map(str, paths))}; run `widebench sweep` first")
