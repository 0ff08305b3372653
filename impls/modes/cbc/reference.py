"""CBC (NIST SP 800-38A), without padding."""

from widebench.impls.primitives.strings import blocks, xor
from widebench.impls.primitives.suite import Suite


class Cbc:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.E = suite.n, suite.cipher(key)

    def encrypt(self, IV: bytes, P: bytes) -> bytes:
        C = [IV]
        for block in blocks(P, self.n):
            C.append(self.E.encrypt(xor(block, C[-1])))
        return b"".join(C[1:])

    def decrypt(self, IV: bytes, C: bytes) -> bytes:
        return xor(self.E.decrypt(C), IV + C[: -self.n])
