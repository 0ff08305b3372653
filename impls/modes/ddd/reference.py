"""The docked double decker with AES (Dobraunig, Matusiewicz, Mennink and Tereschenko, ePrint 2024/084).

Fields inside a block shrink with it, but B keeps the two bits that its values need, and j at least two:

    bits in a block         8     16       24       32       128
    ddd-AES      B/W        2/6   2/14     2/22     2/30     4/124
    bbb-ddd-AES  B/W/j      2/4/2 2/12/2   2/18/4   2/24/6   4/96/28

A tweak is a little-endian integer below 2^`tweak_bits`. The hash key is the key's last block.
"""

from abc import ABC, abstractmethod

from widebench.impls.primitives.strings import blocks, ceil_div, int_le, le, xor, zpad
from widebench.impls.primitives.suite import Suite


def polyval_with_length(suite: Suite, L: bytes, X: bytes) -> bytes:
    """The paper's H."""
    return suite.polyval.horner(L, zpad(X, suite.n) + le(suite.n, 8 * len(X)))


class DockedDoubleDecker(ABC):
    """T is the first block, V the last, and U whatever lies between."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        self.suite, self.n = suite, suite.n
        self.K, self.L = key[: -self.n], key[-self.n :]
        self.domain_bits = max(2, self.n // 4)

    def encrypt(self, W: bytes, P: bytes) -> bytes:
        n = self.n
        T, U, V = P[:n], P[n:-n], P[-n:]
        T = xor(T, self.H(U + V))
        V = xor(V, self.F(T, 1, W, n))
        TU = xor(T + U, self.F(V, 2, W, n + len(U)))
        return TU + xor(V, self.H(TU))

    def decrypt(self, W: bytes, C: bytes) -> bytes:
        n = self.n
        TU, V = C[:-n], C[-n:]
        V = xor(V, self.H(TU))
        TU = xor(TU, self.F(V, 2, W, len(TU)))
        T, U = TU[:n], TU[n:]
        V = xor(V, self.F(T, 1, W, n))
        return xor(T, self.H(U + V)) + U + V

    def H(self, X: bytes) -> bytes:
        return polyval_with_length(self.suite, self.L, X)

    @abstractmethod
    def F(self, I: bytes, B: int, W: bytes, length: int) -> bytes: ...

    def _domain_and_tweak(self, B: int, W: bytes, tweak_bits: int) -> int:
        if int_le(W) >> tweak_bits:
            raise ValueError(f"the tweak has only {tweak_bits} bits")
        return B | int_le(W) << self.domain_bits


class _Xe(DockedDoubleDecker):
    """F is E(I ^ S), E(I ^ 2 S), E(I ^ 4 S) ..."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        super().__init__(key, suite)
        self.E, self.field = suite.cipher(self.K), suite.field("little")

    def F(self, I: bytes, B: int, W: bytes, length: int) -> bytes:
        S, inputs = self.subkey(B, W), []
        for _ in range(ceil_div(length, self.n)):
            inputs.append(xor(I, S))
            S = self.field.double(S)
        return self.E.encrypt(b"".join(inputs))[:length]

    @abstractmethod
    def subkey(self, B: int, W: bytes) -> bytes: ...


class DddAes(_Xe):
    @property
    def tweak_bits(self) -> int:
        return 8 * self.n - self.domain_bits

    def subkey(self, B: int, W: bytes) -> bytes:
        return self.E.encrypt(le(self.n, self._domain_and_tweak(B, W, self.tweak_bits)))


class DddAesPlus(_Xe):
    """A piece's index takes a quarter of the block, in whole bytes; so a block needs two bytes or more."""

    def subkey(self, B: int, W: bytes) -> bytes:
        index_bytes = ceil_div(self.n, 4)
        w = self.n - index_bytes
        pieces = blocks(zpad(W + bytes([B ^ 0b1000]), w), w)
        if len(pieces) > 1 << 8 * index_bytes:
            raise ValueError(f"the tweak must be shorter than {w << 8 * index_bytes} bytes")
        return xor(*(self.E.encrypt(piece + le(index_bytes, i)) for i, piece in enumerate(pieces)))


class BbbDddAes(DockedDoubleDecker):
    """F is one evaluation of the tweaked XORP: e_0 ^ e_1, e_0 ^ e_2 ..., with e_j = E1(I ^ E2(B, W, j))."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        super().__init__(key, suite)
        half = len(self.K) // 2
        self.E1, self.E2 = suite.cipher(self.K[:half]), suite.cipher(self.K[half:])
        self.counter_bits = max(2, 2 * self.n - self.domain_bits)
        self.tweak_bits = 8 * self.n - self.domain_bits - self.counter_bits

    def F(self, I: bytes, B: int, W: bytes, length: int) -> bytes:
        n, v = self.n, ceil_div(length, self.n)
        if v >> self.counter_bits:
            raise ValueError(f"the counter allows messages of at most {n << self.counter_bits} bytes")
        BW = self._domain_and_tweak(B, W, self.tweak_bits)
        S = self.E2.encrypt(b"".join(le(n, BW | j << 8 * n - self.counter_bits) for j in range(v + 1)))
        e = self.E1.encrypt(xor(I * (v + 1), S))
        return xor(e[:n] * v, e[n:])[:length]
