"""Paragraphs of `Name = hex` or `NAME: hex` (NIST, Botan, AWS-LC), and Crypto++'s running state."""

import re
from collections.abc import Iterator

from widebench.harness.vectors.entry import Entry, MalformedError

_FIELD = re.compile(r"(\w+)\s*[=:](.*)", re.DOTALL)
# NIST names the algorithm only in a comment.
_NIST_TITLES = {"XTSGen": "AES-XTS", "test data for CBC": "AES-CBC"}


def read_text_vectors(text: str) -> Iterator[Entry]:
    is_cryptopp = re.search(r"^[ \t]*Test[ \t]*:", text, re.MULTILINE | re.IGNORECASE)
    return _cryptopp(text) if is_cryptopp else _paragraphs(text)


def _paragraphs(text: str) -> Iterator[Entry]:
    """A paragraph also ends where a field repeats, so blank lines may be missing. Extra ones do no harm."""
    labels = tuple(label for title, label in _NIST_TITLES.items() if title in text)
    start, fields = 0, dict[str, str]()
    for number, name, value in _fields(text):
        if name in fields:
            yield _paragraph(start, labels, fields)
            fields = {}
        start = start if fields else number
        fields[name] = value
    if fields:
        yield _paragraph(start, labels, fields)


def _paragraph(start: int, labels: tuple[str, ...], fields: dict[str, str]) -> Entry:
    bits = fields.get("dataunitlen", "0")
    whole = bits.isdecimal() and int(bits[-3:]) % 8 == 0
    return Entry(f"line {start}", labels, fields, out_of_scope="" if whole else "not whole bytes")


def _cryptopp(text: str) -> Iterator[Entry]:
    fields: dict[str, str] = {}
    for number, name, value in _fields(text):
        if name == "algorithmtype":
            fields = {}
        fields[name] = value
        if name == "test":
            scope = "" if value.lower() == "encrypt" else f"a test of type {value}"
            yield Entry(f"line {number}", (fields.get("name", ""),), dict(fields), out_of_scope=scope)


def _fields(text: str) -> Iterator[tuple[int, str, str]]:
    """Line number, lower-case name and value. A backslash continues a line."""
    pending: list[str] = []
    for number, raw in enumerate([*text.split("\n"), ""], 1):
        line = raw.partition("#")[0].strip()
        if line.endswith("\\"):
            pending.append(line[:-1])
            continue
        if pending and not line:
            continue
        line, pending = "".join([*pending, line]), []
        if match := _FIELD.fullmatch(line):
            yield number, match[1].lower(), match[2].strip()
        elif line and not line.startswith("["):
            raise MalformedError(f"line {number} is not `name = value` or `name: value`")
