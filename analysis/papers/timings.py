"""The cells that a table needs timed."""

from collections.abc import Iterable
from typing import NamedTuple

from widebench.analysis.papers.definition import RELATIVE, Definition, Settings
from widebench.analysis.papers.shelf import Shelf
from widebench.harness.catalog import Catalog
from widebench.harness.errors import UsageError
from widebench.harness.implementations import BEST
from widebench.harness.request import Request


class Timing(NamedTuple):
    mode: str
    op: str
    bytes: int
    batch: int
    tweak_bytes: int | None  # None if the mode's manifest is not at hand
    aad_bytes: int


def timings_of(settings: Settings, catalog: Catalog) -> list[Timing]:
    """None, the cell's own, or its own and that of the mode that it is compared with."""
    if not settings.is_timed:
        return []
    names = [settings.mode, settings.versus if settings.show in RELATIVE else None]
    return [_timing(name, settings, catalog) for name in names if name]


def _timing(name: str, settings: Settings, catalog: Catalog) -> Timing:
    mode = next((mode for mode in catalog if mode.name == name), None)
    usual_tweak = mode.usual_tweak_bytes if mode else None
    return Timing(
        name,
        settings.op,
        settings.bytes or 0,
        1 if settings.op == "setkey" else settings.batch,
        usual_tweak if settings.tweak_bytes is None else settings.tweak_bytes,
        0 if mode and mode.kind != "aead" else settings.aad_bytes,
    )


def requests_for(tables: str, catalog: Catalog) -> list[Request]:
    """One for each cell, at the paper's width and at the best. They suit any machine."""
    shelf = Shelf(catalog)
    definitions = [found for name in shelf.select(tables) if (found := shelf.definition(name))]
    wanted = dict.fromkeys(
        (timing, _impls(slot.settings, definition))
        for definition in definitions
        for slot in definition.slots()
        for timing in timings_of(slot.settings, catalog)
    )
    if not wanted:
        raise UsageError(f"{tables} has nothing to time; print it with `widebench table {tables}`")
    return [
        Request([catalog[t.mode]], impls, [t.bytes], [t.op], t.batch, t.tweak_bytes, t.aad_bytes)
        for t, impls in wanted
    ]


def _impls(settings: Settings, definition: Definition) -> str:
    if settings.impl:
        return ",".join(_as_globs([settings.impl]))
    return ",".join([*_as_globs(definition.paper_impls), BEST])


def _as_globs(names: Iterable[str]) -> list[str]:
    """A glob passes over another architecture's backend, whereas its plain name gives a skipped cell."""
    return [f"[{name[0]}]{name[1:]}" for name in names]
