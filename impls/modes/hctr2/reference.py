"""HCTR2 (Crowley, Huckleberry and Biggers, ePrint 2021/1441), in the paper's symbols."""

from collections.abc import Callable

from widebench.impls.primitives.strings import ceil_div, le, xor, zpad
from widebench.impls.primitives.suite import BlockCipher, Suite


def xctr(E: BlockCipher, S: bytes, length: int) -> bytes:
    inputs = (xor(S, le(len(S), i + 1)) for i in range(ceil_div(length, len(S))))
    return E.encrypt(b"".join(inputs))[:length]


class Hctr2:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.field = suite.n, suite.polyval
        self.E = suite.cipher(key)
        self.h = self.E.encrypt(le(self.n, 0))
        self.L = self.E.encrypt(le(self.n, 1))

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        return self._apply(self.E.encrypt, T, P)

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self._apply(self.E.decrypt, T, C)

    def _apply(self, cipher: Callable[[bytes], bytes], T: bytes, P: bytes) -> bytes:
        M, N = P[: self.n], P[self.n :]
        MM = xor(M, self._hash(T, N))
        UU = cipher(MM)
        S = xor(MM, UU, self.L)
        V = xor(N, xctr(self.E, S, len(N)))
        U = xor(UU, self._hash(T, V))
        return U + V

    def _hash(self, T: bytes, M: bytes) -> bytes:
        n = self.n
        if len(M) % n == 0:
            return self.field.horner(self.h, le(n, 16 * len(T) + 2) + zpad(T, n) + M)
        return self.field.horner(self.h, le(n, 16 * len(T) + 3) + zpad(T, n) + zpad(M + b"\x01", n))
