"""Wycheproof's format, Google's (Adiantum and HCTR2), and plain lists of cases."""

import json
from collections.abc import Iterator
from typing import Any

from widebench.harness.vectors.entry import Entry, MalformedError

_NAMING_FIELDS = ("mode", "scheme")
_QUALIFYING_FIELDS = ("base", "commit")


def read_json(text: str) -> Iterator[Entry]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise MalformedError(f"line {error.lineno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise MalformedError("its JSON is nested too deeply, or holds too long a number") from None
    header = _object(document, "the file") if isinstance(document, dict) else {"cases": document}
    if "testgroups" in header:
        yield from _wycheproof(header)
        return
    for number, item in enumerate(_list(header.get("cases"), "cases"), 1):
        place = f"case {number}"
        case = _object(item, place)
        yield _google(case, place) if "input" in case else Entry(place, _labels(header) + _labels(case), case)


def _labels(fields: dict[str, Any]) -> tuple[str, ...]:
    names = [str(fields[name]) for name in _NAMING_FIELDS if name in fields]
    return (*names, *(f"{name}={fields[name]}" for name in _QUALIFYING_FIELDS if name in fields))


def _google(case: dict[str, Any], place: str) -> Entry:
    """The labels are the cipher's name and its stream cipher's, each with its rounds, as in XChaCha12."""
    cipher = _object(case.get("cipher", {}), place)
    parts = [cipher, _object(cipher.get("streamcipher", {}), place)]
    labels = tuple(f"{part['cipher']}{part.get('rounds', '')}" for part in parts if "cipher" in part)
    fields = case | _object(case["input"], place)
    return Entry(place, labels, {name.removesuffix("_hex"): value for name, value in fields.items()})


def _wycheproof(header: dict[str, Any]) -> Iterator[Entry]:
    algorithm = str(header.get("algorithm", ""))
    for group in _list(header["testgroups"], "testGroups"):
        for item in _list(_object(group, "a test group").get("tests"), "tests"):
            test = _object(item, "a test")
            if algorithm.upper() == "AES-XTS":  # a short IV is a little-endian sector number
                test["iv"] = str(test.get("iv", "")).ljust(32, "0")
            yield Entry(
                f"tcId {test.get('tcid')}", (algorithm,), test, forged=test.get("result") == "invalid"
            )


def _object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise MalformedError(f"{what} is not a JSON object")
    return {name.lower(): item for name, item in value.items()}


def _list(value: object, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise MalformedError(f"it has no list of {what}")
    return value
