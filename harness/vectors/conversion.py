"""Turns an entry into a case that one call of a mode can check."""

from dataclasses import replace

from widebench.harness.cases import Case
from widebench.harness.errors import HarnessError, UsageError
from widebench.harness.manifest import Mode
from widebench.harness.references import ReferenceKeyed
from widebench.harness.vectors.entry import Entry, MalformedError

MOST_SKIPPED_BYTES = 2**22
MOST_ITERATIONS = 10_000


def as_case(entry: Entry, origin: str) -> Case:
    key = entry.hex("key")
    plaintext = entry.hex("plaintext", "pt", "msg", "message", "in", "input")
    ciphertext = entry.hex("sealed", "ciphertext", "ct", "hash", "out", "output")
    if key is None or plaintext is None or ciphertext is None:
        missing = "key" if key is None else "plaintext" if plaintext is None else "ciphertext"
        raise MalformedError(f"{entry.place} has no {missing}")
    if "sealed" not in entry.fields:
        ciphertext += entry.hex("tag") or b""
    if entry.iterations != 1 and (entry.iterations == 0 or len(plaintext) != len(ciphertext)):
        raise MalformedError(f"{entry.place}: {entry.iterations} iterations cannot give that ciphertext")
    tweak = entry.hex("tweak", "nonce", "iv", "i") or b""
    return Case(key, tweak, entry.hex("aad", "ad") or b"", plaintext, ciphertext, entry.forged, origin)


def misfit(entry: Entry, case: Case, mode: Mode) -> str:
    """Why the mode cannot take a case whose key fits it, or nothing."""
    if len(case.tweak) not in mode.tweak:
        return f"{mode.name} takes a {mode.tweak_word} of {mode.tweak}"
    if entry.skipped_bytes + len(case.plaintext) not in mode.message:
        return f"{mode.name} takes a message of {mode.message}"
    if case.tweak != mode.valid_tweak(case.tweak):
        return f"{mode.tweak_word} bits that {mode.name} lacks"
    if mode.kind != "aead" and (case.forged or case.aad):
        return f"{mode.name} does not authenticate"
    if (mode.kind == "aead" or mode.one_way) and (entry.skipped_bytes or entry.iterations > 1):
        return f"{mode.name} has no offsets or iterations"
    if entry.skipped_bytes > MOST_SKIPPED_BYTES:
        return f"an offset beyond {MOST_SKIPPED_BYTES >> 20} MiB"
    if entry.iterations > MOST_ITERATIONS:
        return f"more than {MOST_ITERATIONS} iterations"
    return ""


def completed(entry: Entry, case: Case, mode: Mode) -> Case:
    """The reference supplies what the file omits: the stream before an offset, or the last iteration's input.

    The expected output still ends in the file's bytes, so a wrong reference cannot pass.
    """
    if entry.skipped_bytes:
        plaintext = bytes(entry.skipped_bytes) + case.plaintext
        before = _encrypt(mode, case, plaintext, 1)[: entry.skipped_bytes]
        return replace(case, plaintext=plaintext, ciphertext=before + case.ciphertext)
    if entry.iterations > 1:
        return replace(case, plaintext=_encrypt(mode, case, case.plaintext, entry.iterations - 1))
    return case


def _encrypt(mode: Mode, case: Case, data: bytes, times: int) -> bytes:
    try:
        reference = ReferenceKeyed(mode, case.key)
        for _ in range(times):
            data = reference.encrypt(case.tweak, data, case.aad)
    except UsageError:
        raise
    except Exception as error:
        raise HarnessError(
            f"{mode.name}'s reference raised {type(error).__name__} ({error}) on {case}"
        ) from error
    return data
