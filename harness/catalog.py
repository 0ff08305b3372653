"""Finds the modes: every folder with a mode.toml."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from widebench.harness.errors import UsageError, unknown
from widebench.harness.files import IMPLS_DIR
from widebench.harness.manifest import Mode, read_manifest

MODES_DIR = IMPLS_DIR / "modes"


def match_globs(what: str, globs: str, names: Iterable[str]) -> list[str]:
    """The names that comma-separated globs match, in the globs' order. Each glob must match one."""
    names = list(names)
    matched: list[str] = []
    for glob in [part.strip() for part in globs.split(",") if part.strip()] or [""]:
        found = [name for name in names if fnmatchcase(name, glob.lower())]
        if not found:
            raise unknown(what, glob, names)
        matched += found
    return list(dict.fromkeys(matched))


class Catalog:
    """The built-in modes, and those in or under `user_dirs`."""

    def __init__(self, user_dirs: Sequence[Path] = ()) -> None:
        self.user_dirs = tuple(dict.fromkeys(folder.resolve() for folder in user_dirs))
        self._modes: dict[str, Mode] = {}
        for mode in [*_built_in_modes(), *(m for folder in self.user_dirs for m in _modes_in(folder))]:
            other = self._modes.setdefault(mode.name, mode)
            if other is not mode:
                raise UsageError(
                    f"{mode.folder / 'mode.toml'}: name {mode.name!r} is already used in "
                    f"{other.folder / 'mode.toml'}; choose another"
                )

    def __iter__(self) -> Iterator[Mode]:
        return iter(self._modes.values())

    def __getitem__(self, name: str) -> Mode:
        if name not in self._modes:
            raise unknown("mode", name, self._modes)
        return self._modes[name]

    def select(self, globs: str) -> list[Mode]:
        return [self._modes[name] for name in match_globs("mode", globs, self._modes)]

    def headline(self) -> list[Mode]:
        """What a sweep takes when no modes are named: the usual comparison, and the user's own."""
        return [mode for mode in self if mode.headline or not is_built_in(mode)]


def is_built_in(mode: Mode) -> bool:
    return mode.folder.parent == MODES_DIR


@cache
def _built_in_modes() -> list[Mode]:
    return _modes_in(MODES_DIR)


def _modes_in(folder: Path) -> list[Mode]:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    manifests = [*folder.glob("mode.toml"), *sorted(folder.glob("*/mode.toml"))]
    if not manifests:
        raise UsageError(f"there is no mode.toml in {folder} or the folders in it")
    return [mode for path in manifests for mode in read_manifest(path)]
