"""Which of the project's files a source depends on."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

LANGUAGES = {".c": "c", ".cc": "c++", ".cpp": "c++", ".S": "assembler-with-cpp", ".s": "assembler"}

_INCLUDE = re.compile(rb'^\s*[#.]\s*include\s*"([^"]+)"', re.MULTILINE)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def closure(roots: Iterable[Path], include_dirs: Sequence[Path]) -> list[Path]:
    """The roots and all that they include in quotes. Conditions are ignored, so this errs towards more."""
    found = dict.fromkeys(roots)
    pending = list(found)
    while pending:
        path = pending.pop()
        for name in _scan(path)[1]:
            candidates = (folder / name for folder in (path.parent, *include_dirs))
            header = next((candidate for candidate in candidates if candidate.is_file()), None)
            if header and not any(header.samefile(seen) for seen in found if seen.name == header.name):
                found[header] = None
                pending.append(header)
    return list(found)


def content_digest(paths: Iterable[Path]) -> str:
    """The same wherever the files are installed."""
    return digest(sorted({(path.name, _scan(path)[0]) for path in paths}))


def _scan(path: Path) -> tuple[str, list[str]]:
    status = path.stat()
    return _scan_version(path, (status.st_ctime_ns, status.st_size))


@lru_cache(maxsize=4096)
def _scan_version(path: Path, _version: tuple[int, int]) -> tuple[str, list[str]]:
    text = path.read_bytes()
    includes = _INCLUDE.findall(text.removeprefix(b"\xef\xbb\xbf"))
    return hashlib.sha256(text).hexdigest(), [name.decode(errors="replace") for name in includes]
