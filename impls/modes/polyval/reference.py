"""POLYVAL (RFC 8452, section 3)."""

from widebench.impls.primitives.suite import Suite


class Polyval:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.H, self.field = key, suite.polyval

    def digest(self, X: bytes) -> bytes:
        return self.field.horner(self.H, X)
