"""Prints rows as text, JSON, CSV, Markdown or LaTeX. Whatever a cell holds stays text."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rich.cells import cell_len

Value = str | int | float | bool | list[str] | None
Row = Mapping[str, Value]


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


@dataclass(frozen=True)
class Grid:
    """A table laid out for people. A heading may have several lines."""

    headings: Sequence[str]
    cells: Sequence[Sequence[str]]
    numeric: Sequence[bool]  # for each column; aligned right
    title: str = ""
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, rows: Sequence[Row], columns: Sequence[str] = (), notes: Sequence[str] = ()) -> "Grid":
        """One line for each row. Columns that are empty throughout are left out."""
        shown = [name for name in columns or _columns(rows) if any(show(row.get(name)) for row in rows)]
        numeric = [any(type(row.get(name)) in (int, float) for row in rows) for name in shown]
        cells = [[show(row.get(name)) for name in shown] for row in rows]
        return cls([name.replace("_", " ") for name in shown], cells, numeric, notes=notes)


def render(rows: Sequence[Row], format: Format, grids: Sequence[Grid] | None = None) -> str:
    """JSON and CSV hold the flat rows. The other formats show `grids`, by default one line for each row."""
    if format == Format.JSON:
        return json.dumps([{k: _finite(v) for k, v in row.items()} for row in rows], indent=1) + "\n"
    if format == Format.CSV:
        return _csv(rows)
    layout: dict[Format, Callable[[Grid], list[str]]] = {
        Format.TEXT: _text,
        Format.MARKDOWN: _markdown,
        Format.LATEX: _latex,
    }
    return "\n".join("\n".join(layout[format](grid)) + "\n" for grid in grids or [Grid.of(rows)])


def show(value: Value) -> str:
    if _finite(value) is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 1 else f"{value:.2f}"
    return ", ".join(value) if isinstance(value, list) else str(value)


def _finite(value: Value) -> Value:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _columns(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _one_line(text: str) -> str:
    """Control characters could break a row, or drive a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def _csv(rows: Sequence[Row]) -> str:
    def cell(value: Value) -> Value:
        text = show(value) if isinstance(value, list) else _finite(value)
        # A spreadsheet would run these as formulas.
        return f"'{text}" if isinstance(text, str) and re.match(r"\s*[=+\-@]|[\t\r]", text) else text

    output = io.StringIO()
    columns = _columns(rows)
    lines = [[cell(name) for name in columns], *([cell(row.get(name)) for name in columns] for row in rows)]
    csv.writer(output, lineterminator="\n").writerows(lines)
    return output.getvalue()


def _heading_lines(grid: Grid) -> list[list[str]]:
    """Shorter headings sit at the bottom."""
    parts = [heading.split("\n") for heading in grid.headings]
    height = max(map(len, parts), default=0)
    return [list(line) for line in zip(*([""] * (height - len(p)) + p for p in parts), strict=True)]


def _text(grid: Grid) -> list[str]:
    headings = _heading_lines(grid)
    table = [[_one_line(cell) for cell in line] for line in [*headings, *grid.cells]]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    table.insert(len(headings), ["-" * width for width in widths])

    def pad(cell: str, width: int, right: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return gap + cell if right else cell + gap

    lines = ["  ".join(map(pad, line, widths, grid.numeric)).rstrip() for line in table]
    title = [_one_line(grid.title), ""] if grid.title else []
    return [*title, *lines, *[""] * bool(grid.notes), *map(_one_line, grid.notes)]


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", _one_line(text))


def _markdown(grid: Grid) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(map(escape_markdown, cells)) + " |"

    title = [f"**{escape_markdown(grid.title)}**", ""] if grid.title else []
    rule = line(["---:" if right else "---" for right in grid.numeric])
    notes = [f"- {escape_markdown(note)}" for note in grid.notes]
    return [*title, line(grid.headings), rule, *map(line, grid.cells), *[""] * bool(notes), *notes]


_LATEX = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # else read as an option of the \\ before it
    "*": "{*}",
}


def escape_latex(text: str) -> str:
    return _one_line(text).translate(str.maketrans(_LATEX))


def _latex(grid: Grid) -> list[str]:
    """A tabular for booktabs, ready for \\input."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(escape_latex, cells)) + r" \\"

    def across(text: str) -> str:
        return rf"\multicolumn{{{len(grid.headings)}}}{{l}}{{\footnotesize {escape_latex(text)}}} \\"

    return [
        rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in grid.numeric) or 'l'}}}",
        *([across(grid.title)] if grid.title else []),
        r"\toprule",
        *map(line, _heading_lines(grid)),
        r"\midrule",
        *map(line, grid.cells),
        r"\bottomrule",
        *map(across, grid.notes),
        r"\end{tabular}",
    ]
