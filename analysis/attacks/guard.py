"""Watches a user's own code, so that a faulty design is never mistaken for one that resists."""

import signal
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import NoReturn, TypeVar

from widebench.harness.errors import HarnessError, UsageError
from widebench.harness.keyed import Keyed
from widebench.harness.manifest import Mode
from widebench.impls.reference import NotAuthenticError

PATIENCE_SECONDS = 5.0

# Undoing a call doubles its cost, so a long search has only a sample undone.
_CALLS_ALL_UNDONE, _UNDONE_ONE_IN = 2000, 7
_SHOWN_BYTES = 256

Result = TypeVar("Result")


class _Hang(BaseException):
    """Not an Exception, which the code that hangs might catch."""


def _interrupt(*_: object) -> NoReturn:
    raise _Hang


def _patiently(call: Callable[[], Result]) -> Result:
    """Only the main thread can be interrupted."""
    if threading.current_thread() is not threading.main_thread():
        return call()
    previous = signal.signal(signal.SIGALRM, _interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, PATIENCE_SECONDS, PATIENCE_SECONDS / 10)
        return call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def watch(call: Callable[[], Result], folder: Path, complaint: Callable[[str], str]) -> Result:
    """Runs code from `folder`. If it raises or hangs, `complaint` words a UsageError around that fact."""
    stdout, sys.stdout = sys.stdout, sys.stderr  # what it prints must not get into a table
    try:
        return _patiently(call)
    except _Hang as hang:
        fault = f"hangs{_place(hang, folder)}: no answer in {PATIENCE_SECONDS:g} s"
        raise UsageError(complaint(fault)) from None
    except (UsageError, HarnessError, NotAuthenticError):
        raise
    except (Exception, SystemExit) as error:
        detail = " ".join(str(error).split())
        fault = f"raised {type(error).__name__}{f' ({detail})' if detail else ''}{_place(error, folder)}"
        raise UsageError(complaint(fault)) from error
    finally:
        sys.stdout = stdout


def _place(error: BaseException, folder: Path) -> str:
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).parent == folder:
            return f" at line {frame.lineno} of {Path(frame.filename).name}"
    return ""


def _hex(data: bytes) -> str:
    return data[:_SHOWN_BYTES].hex() + "..." * (len(data) > _SHOWN_BYTES) or "(empty)"


class Guarded(Keyed):
    """Turns a fault of the mode into a UsageError that gives the input."""

    def __init__(self, mode: Mode, key: bytes, make: Callable[[bytes], Keyed]) -> None:
        super().__init__(mode, key)
        self._key, self._calls = key, 0
        self._inner = watch(
            partial(make, key), mode.folder, lambda fault: f"{mode.name}: key setup {fault}; key {_hex(key)}"
        )

    def _encrypt(self, tweak: bytes, data: bytes, aad: bytes) -> bytes:
        return self._checked("encrypt", "decrypt", tweak, data, aad)

    def _decrypt(self, tweak: bytes, data: bytes, aad: bytes) -> bytes:
        if self.mode.kind == "aead":
            return self._call("decrypt", tweak, data, aad)
        return self._checked("decrypt", "encrypt", tweak, data, aad)

    def _checked(self, operation: str, inverse: str, tweak: bytes, data: bytes, aad: bytes) -> bytes:
        self._calls += 1
        try:
            answer = self._call(operation, tweak, data, aad)
            if self._calls > _CALLS_ALL_UNDONE and self._calls % _UNDONE_ONE_IN:
                return answer
            if self._call(inverse, tweak, answer, aad) == data:
                return answer
            fault = f"does not invert: {inverse} does not give its input back"
        except NotAuthenticError:
            fault = "does not invert: the message is refused as not authentic"
        raise UsageError(self._complaint(operation, tweak, data, fault))

    def _call(self, operation: str, tweak: bytes, data: bytes, aad: bytes) -> bytes:
        complaint = partial(self._complaint, operation, tweak, data)
        answer: object = watch(
            partial(getattr(self._inner, operation), tweak, data, aad), self.mode.folder, complaint
        )
        if not isinstance(answer, bytes | bytearray | memoryview):
            raise UsageError(complaint(f"returned {type(answer).__name__}, not bytes"))
        if len(result := bytes(answer)) != len(data) and self.mode.kind != "aead":
            raise UsageError(complaint(f"changes the length, from {len(data)} bytes to {len(result)}"))
        return result

    def _complaint(self, operation: str, tweak: bytes, data: bytes, fault: str) -> str:
        return (
            f"{self.mode.name}: {operation} {fault}; key {_hex(self._key)}, "
            f"{self.mode.tweak_word} {_hex(tweak)}, {len(data)}-byte input {_hex(data)}"
        )


def exercise(mode: Mode, make: Callable[[bytes], Keyed]) -> None:
    """Tries every tail length and two sector sizes, shortest first, for faults that no attack would meet."""
    rng = Random(0)
    shortest = mode.message.min
    for length in sorted({mode.message.nearest(n) for n in (*range(shortest, shortest + 130), 512, 4096)}):
        keyed = make(rng.randbytes(mode.key_bytes))
        tweak = mode.valid_tweak(rng.randbytes(mode.usual_tweak_bytes))
        for data in (rng.randbytes(length), bytes(length)):
            keyed.encrypt(tweak, data)
            if mode.kind != "aead":
                keyed.decrypt(tweak, data)
