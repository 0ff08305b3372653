"""What XAES, DNDK and their relatives share: GCM under a key that is derived from each nonce."""

from abc import ABC, abstractmethod
from hmac import compare_digest
from typing import NamedTuple

from widebench.impls.modes.gcm.reference import Gcm
from widebench.impls.primitives.suite import Suite
from widebench.impls.reference import NotAuthenticError


class Derived(NamedTuple):
    key: bytes
    IV: bytes
    commitment: bytes  # follows the tag; empty if the scheme has none


class DerivedKeyGcm(ABC):
    def __init__(self, suite: Suite) -> None:
        self.suite, self.n = suite, suite.n

    @abstractmethod
    def derive(self, N: bytes) -> Derived: ...

    def seal(self, N: bytes, A: bytes, P: bytes) -> bytes:
        key, IV, commitment = self.derive(N)
        return Gcm(key, self.suite).seal(IV, A, P) + commitment

    def open(self, N: bytes, A: bytes, sealed: bytes) -> bytes:
        key, IV, commitment = self.derive(N)
        end = max(0, len(sealed) - len(commitment))
        if not compare_digest(sealed[end:], commitment):
            raise NotAuthenticError
        return Gcm(key, self.suite).open(IV, A, sealed[:end])
