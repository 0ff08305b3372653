"""CMC (Halevi and Rogaway): CBC, a mask, and CBC's inverse shape on the blocks in reverse order."""

from collections.abc import Callable

from widebench.impls.primitives.strings import blocks, xor
from widebench.impls.primitives.suite import Suite


class Cmc:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.field = suite.n, suite.field("big")
        self.E = suite.cipher(key[: len(key) // 2])
        self.E_tweak = suite.cipher(key[len(key) // 2 :])

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        return self._apply(self.E.encrypt, T, P)

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self._apply(self.E.decrypt, T, C)

    def _apply(self, f: Callable[[bytes], bytes], T: bytes, P: bytes) -> bytes:
        m = len(P) // self.n
        TT = self.E_tweak.encrypt(T)
        PPP = [TT]
        for block in blocks(P, self.n):
            PPP.append(f(xor(block, PPP[-1])))
        M = self.field.double(xor(PPP[1], PPP[m]))
        CCC = [TT, *(xor(PPP[m + 1 - i], M) for i in range(1, m + 1))]
        return b"".join(xor(f(CCC[i]), CCC[i - 1]) for i in range(1, m + 1))
