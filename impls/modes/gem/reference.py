"""GEM and its instances KohiNoor and DaryaiNoor (ePrint 2024/1554), in the paper's symbols."""

from collections.abc import Callable

from widebench.impls.primitives.butterknife import BRANCHES, ButterKnife
from widebench.impls.primitives.gf256 import Gf256
from widebench.impls.primitives.strings import be, blocks, ceil_div, xor, zpad
from widebench.impls.primitives.suite import Suite

# From 2n bytes to as many blocks as are asked for.
WeakPrf = Callable[[bytes, int], bytes]


class Gem:
    """The generic mode, with vilF and volF both built from one hash and one weak PRF."""

    def __init__(self, suite: Suite, Kh: bytes, F1: bytes, F2: bytes, W: WeakPrf) -> None:
        self.n, self.field = suite.n, Gf256(suite)
        self.Kh, self.W = Kh, W
        self.E1, self.E2 = suite.cipher(F1), suite.cipher(F2)

    def encrypt(self, T: bytes, M: bytes) -> bytes:
        return self._apply(self._feistel, T, M, first_bit=0)

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self._apply(self._inverse_feistel, T, C, first_bit=1)

    def _apply(self, feistel: Callable[[bytes], bytes], T: bytes, M: bytes, first_bit: int) -> bytes:
        ML, MR = M[: 2 * self.n], M[2 * self.n :]
        Z = xor(feistel(ML), self._vilF(T, first_bit, MR))
        CR = xor(MR, self._volF(Z, len(MR)))
        CL = feistel(xor(Z, self._vilF(T, 1 - first_bit, CR)))
        return CL + CR

    def _feistel(self, X: bytes) -> bytes:
        a, b = blocks(X, self.n)
        b = xor(b, self.E1.encrypt(a))
        return xor(a, self.E2.encrypt(b)) + b

    def _inverse_feistel(self, X: bytes) -> bytes:
        a, b = blocks(X, self.n)
        a = xor(a, self.E2.encrypt(b))
        return a + xor(b, self.E1.encrypt(a))

    def _vilF(self, T: bytes, bit: int, X: bytes) -> bytes:
        padded = self._pad(T + bytes([bit << 7]), 8 * len(T) + 1) + self._pad(X, 8 * len(X))
        return self.W(self.field.horner(self.Kh, padded), 2)

    def _volF(self, Z: bytes, length: int) -> bytes:
        return self.W(self.field.horner(self.Kh, Z), ceil_div(length, self.n))[:length]

    def _pad(self, X: bytes, bits: int) -> bytes:
        return zpad(X, 2 * self.n) + be(2 * self.n, bits)


class KohiNoor(Gem):
    """The weak PRF is GCTR-3 over ButterKnife."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        Kh, F1, F2, W1 = _split_key(key, suite.n, cipher_keys=3)
        self.F = ButterKnife(W1, suite)
        super().__init__(suite, Kh, F1, F2, self._gctr3)

    def _gctr3(self, X: bytes, count: int) -> bytes:
        U, V = blocks(X, self.n)
        return self.F.expand(U, _counters(V, ceil_div(count, BRANCHES)), count)


class DaryaiNoor(Gem):
    """The weak PRF is SoCTR, the sum of two counter modes."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        Kh, F1, F2, W1, W2 = _split_key(key, suite.n, cipher_keys=4)
        self.EU, self.EV = suite.cipher(W1), suite.cipher(W2)
        super().__init__(suite, Kh, F1, F2, self._soctr)

    def _soctr(self, X: bytes, count: int) -> bytes:
        U, V = blocks(X, self.n)
        return xor(self.EU.encrypt(_counters(U, count)), self.EV.encrypt(_counters(V, count)))


def _counters(seed: bytes, count: int) -> bytes:
    return b"".join(xor(seed, be(len(seed), j)) for j in range(count))


def _split_key(key: bytes, n: int, cipher_keys: int) -> list[bytes]:
    """The hash key, and then cipher keys of equal length."""
    Kh, rest = key[: 2 * n], key[2 * n :]
    return [Kh, *blocks(rest, len(rest) // cipher_keys)[:cipher_keys]]
