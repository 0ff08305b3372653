"""Counter mode (NIST SP 800-38A), with the whole block as the counter."""

from widebench.impls.primitives.strings import be, ceil_div, xor
from widebench.impls.primitives.suite import Suite


class Ctr:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.E = suite.n, suite.cipher(key)

    def encrypt(self, T1: bytes, P: bytes) -> bytes:
        T = (be(self.n, int.from_bytes(T1) + j) for j in range(ceil_div(len(P), self.n)))
        return xor(P, self.E.encrypt(b"".join(T))[: len(P)])

    decrypt = encrypt
