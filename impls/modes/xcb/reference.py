"""XCB-AES (IEEE Std 1619.2; McGrew and Fluhrer's second XCB). Broken: for study only."""

from widebench.impls.primitives.strings import be, ceil_div, xor, zpad
from widebench.impls.primitives.suite import Suite


class XcbAes:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.field = suite.n, suite.ghash
        E = suite.cipher(key)
        S = [E.encrypt(be(self.n, i)) for i in range(7)]
        self.H = S[0]
        self.K_e, self.K_d, self.K_c = (suite.cipher((S[i] + S[i + 1])[: len(key)]) for i in (1, 3, 5))

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        B, A = P[: -self.n], P[-self.n :]
        D = xor(self.K_e.encrypt(A), self.h1(T, B))
        E = xor(B, self.c(D, len(B)))
        G = self.K_d.decrypt(xor(D, self.h2(T, E)))
        return E + G

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        E, G = C[: -self.n], C[-self.n :]
        D = xor(self.K_d.encrypt(G), self.h2(T, E))
        B = xor(E, self.c(D, len(E)))
        A = self.K_e.decrypt(xor(D, self.h1(T, B)))
        return B + A

    def h1(self, T: bytes, X: bytes) -> bytes:
        zero = bytes(self.n)
        return self._hash(zero + T, zpad(X, self.n) + zero)

    def h2(self, T: bytes, X: bytes) -> bytes:
        zero = bytes(self.n)
        return self._hash(T + zero, zpad(X, self.n) + self._lengths(T + zero, X))

    def c(self, D: bytes, length: int) -> bytes:
        """The last quarter of the block counts, and wraps without a carry."""
        width = ceil_div(self.n, 4)
        first = int.from_bytes(D[-width:])
        inputs = (D[:-width] + be(width, first + i) for i in range(ceil_div(length, self.n)))
        return self.K_c.encrypt(b"".join(inputs))[:length]

    def _hash(self, A: bytes, C: bytes) -> bytes:
        return self.field.horner(self.H, zpad(A, self.n) + zpad(C, self.n) + self._lengths(A, C))

    def _lengths(self, A: bytes, C: bytes) -> bytes:
        half = self.n // 2
        return be(half, 8 * len(A)) + be(self.n - half, 8 * len(C))
