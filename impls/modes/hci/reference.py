"""Nandi's hash-counter involution, and MXCB, which masks it. Both are broken: for study only."""

from widebench.impls.modes.xcb.reference import Xcb
from widebench.impls.primitives.strings import be, blocks, xor, zpad
from widebench.impls.primitives.suite import Suite


class Hci(Xcb):
    """XCB with the same cipher and the same hash on both sides, and so its own inverse."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        super().__init__(suite)
        K_b, K_h, K_c = blocks(key, len(key) // 3)
        self.K_e = self.K_d = suite.cipher(K_b)
        self.K_h = K_h[: self.n]
        self.K_c = suite.cipher(K_c)

    def h1(self, T: bytes, X: bytes) -> bytes:
        return self.field.horner(self.K_h, self._pad(T) + self._pad(X))

    h2 = h1

    def counter(self, D: bytes, i: int) -> bytes:
        return xor(D, be(self.n, i))

    def _pad(self, X: bytes) -> bytes:
        return zpad(X, self.n) + be(self.n, 8 * len(X))


class Mxcb:
    def __init__(self, key: bytes, suite: Suite) -> None:
        split = len(key) // 4 * 3
        self.hci = Hci(key[:split], suite)
        self.K_m = key[split:][: suite.n]

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        return self._mask(self.hci.encrypt(T, P))

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self.hci.encrypt(T, self._mask(C))

    def _mask(self, X: bytes) -> bytes:
        return xor(X, zpad(self.K_m, len(X)))
