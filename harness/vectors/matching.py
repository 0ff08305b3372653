"""Decides which mode each vector is for.

A vector's labels are its file's name and whatever the file says of it. It is for a mode if one label is the
mode's name, or if some entry of the manifest's `vectors` fits: an entry is globs separated by spaces, and
each must match a label. Variants that differ only in key length are told apart by the key.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from widebench.harness.cases import Case
from widebench.harness.errors import UsageError
from widebench.harness.files import read_text
from widebench.harness.manifest import Mode
from widebench.harness.vectors.entry import Entry, MalformedError
from widebench.harness.vectors.json_formats import read_json
from widebench.harness.vectors.text_formats import read_text_vectors

KNOWN_ANSWERS = "known_answers.json"
LARGEST_FILE_BYTES = 2**29


@dataclass
class Vectors:
    cases: dict[Mode, list[Case]] = field(default_factory=dict)
    unused: dict[Path, str] = field(default_factory=dict)  # files, or parts of them, with the reason
    damaged: dict[Path, str] = field(default_factory=dict)  # files that seem meant for these modes


def known_answers(mode: Mode) -> list[Case]:
    path = mode.folder / KNOWN_ANSWERS
    if not path.is_file():
        return []
    vectors = Vectors()
    _collect(path, [mode], None, vectors)
    if vectors.damaged:
        raise UsageError(f"{path}: {vectors.damaged[path]}")
    return vectors.cases.get(mode, [])


def read_vectors(path: Path, modes: Sequence[Mode], catalog: Iterable[Mode]) -> Vectors:
    """Reads a file, or all that are under a folder. A lone file that names no mode is for a lone mode."""
    if not path.exists():
        raise UsageError(f"{path} does not exist")
    vectors = Vectors()
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts):
                _collect(file, modes, None, vectors)
    else:
        _collect(path, modes, list(catalog) if len(modes) == 1 else None, vectors)
    return vectors


def read_entries(path: Path) -> list[Entry]:
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise MalformedError(f"it is larger than {LARGEST_FILE_BYTES >> 20} MiB")
    text = read_text(path)
    # An rsp file may open with a bracket too, as in [ENCRYPT].
    is_json = path.suffix.lower() == ".json" or "".join(text[:200].split()).startswith(("{", "[{"))
    return list(read_json(text) if is_json else read_text_vectors(text))


def _collect(path: Path, modes: Sequence[Mode], catalog: list[Mode] | None, vectors: Vectors) -> None:
    """With a catalogue, an entry that is for none of it goes to `modes`."""
    found: list[tuple[Mode, Case]] = []
    left = Counter[str]()
    try:
        entries = read_entries(path)
        for entry in entries:
            labels = (path.stem, *entry.labels)
            named = [mode for mode in modes if _is_for(mode, labels)]
            if not named and catalog and not any(_is_for(mode, labels) for mode in catalog):
                named = list(modes)
            outcome = _place(entry, named, path)
            if isinstance(outcome, str):
                left[outcome] += 1
            else:
                found += outcome
    except MalformedError as error:
        seems_meant = path.suffix.lower() in (".json", ".rsp") or any(_is_for(m, (path.stem,)) for m in modes)
        (vectors.damaged if seems_meant or catalog else vectors.unused)[path] = str(error)
        return
    for mode, case in found:
        vectors.cases.setdefault(mode, []).append(case)
    if not entries:
        vectors.unused[path] = "it holds no cases"
    elif left:
        vectors.unused[path] = "; ".join(f"{n} of {len(entries)} cases: {why}" for why, n in left.items())


def _is_for(mode: Mode, labels: tuple[str, ...]) -> bool:
    return _fits((mode.name, *mode.vectors), labels)


@lru_cache(maxsize=4096)
def _fits(patterns: tuple[str, ...], labels: tuple[str, ...]) -> bool:
    return any(
        all(any(fnmatchcase(label.lower(), glob) for label in labels) for glob in pattern.lower().split())
        for pattern in patterns
    )


def _place(entry: Entry, modes: Sequence[Mode], path: Path) -> list[tuple[Mode, Case]] | str:
    """The modes that take the entry, or why none does."""
    if not modes:
        return "for none of these modes"
    if entry.out_of_scope:
        return entry.out_of_scope
    case = _as_case(entry, f"{path.name}, {entry.place}")
    keyed = [mode for mode in modes if len(case.key) == mode.key_bytes]
    if not keyed:
        return f"a {len(case.key)}-byte key"
    taken = [mode for mode in keyed if len(case.tweak) in mode.tweak and len(case.plaintext) in mode.message]
    return [
        (mode, case) for mode in taken
    ] or f"a {keyed[0].tweak_word} or message length that the mode lacks"


def _as_case(entry: Entry, origin: str) -> Case:
    key = entry.hex("key")
    plaintext = entry.hex("plaintext", "pt", "msg", "message", "in")
    ciphertext = entry.hex("sealed", "ciphertext", "ct", "hash", "out")
    if key is None or plaintext is None or ciphertext is None:
        missing = "key" if key is None else "plaintext" if plaintext is None else "ciphertext"
        raise MalformedError(f"{entry.place} has no {missing}")
    if "sealed" not in entry.fields:
        ciphertext += entry.hex("tag") or b""
    tweak = entry.hex("tweak", "nonce", "iv", "i") or b""
    return Case(key, tweak, entry.hex("aad", "ad") or b"", plaintext, ciphertext, entry.forged, origin)
