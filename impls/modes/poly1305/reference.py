"""The polynomial of Poly1305 (Bernstein, 2005), without the final mask."""

from widebench.impls.primitives.poly1305 import poly1305
from widebench.impls.primitives.suite import Suite


class Poly1305:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.key = key

    def digest(self, data: bytes) -> bytes:
        return poly1305(self.key, data)
