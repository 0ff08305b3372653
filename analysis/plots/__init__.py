"""Plots of stored results. Each module draws one kind."""

from collections.abc import Callable, Iterator

from widebench.analysis.plots import birthday, cores, security, sizes
from widebench.analysis.plots.style import Plot, Subject, styled

KINDS: dict[str, Callable[[Subject], Iterator[Plot]]] = {
    "cores": cores.draw,
    "sizes": sizes.draw,
    "security": security.draw,
    "birthday": birthday.draw,
}


def draw(kind: str, subject: Subject) -> list[Plot]:
    """Empty if the results hold nothing for this kind."""
    with styled():
        return list(KINDS[kind](subject))
