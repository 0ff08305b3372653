"""A reconstruction of CTET+ (Cogliati, Ethan, Lallemand, Lee, Lee and Minier, ToSC 2021(4)).

Two layers of the block cipher lie between three linear ones, each y_i = x_i + s(x) + 2^(i-1) m + t for a
linear form s. Since s(x + s(x)) = c s(x), where c = 1 + s(1, ..., 1), a layer is invertible unless c is zero.
"""

from collections.abc import Callable
from functools import partial

from widebench.impls.primitives.aes_rounds import ReducedAes128
from widebench.impls.primitives.field import Field
from widebench.impls.primitives.strings import blocks, le, xor
from widebench.impls.primitives.suite import BlockCipher, Suite


class CtetPlus:
    def __init__(self, key: bytes, suite: Suite, rounds: int | None = None) -> None:
        n, field = suite.n, suite.field("little")
        k0, m0, m1, k2, m2 = blocks(key[: 5 * n], n)
        K = key[5 * n :]
        self.E: BlockCipher = ReducedAes128(K, rounds, suite) if rounds else suite.cipher(K)
        self.first = _Layer(field, partial(_polynomial, field, k0), m0)
        self.middle = _Layer(field, partial(_doubled_sum, field), m1)
        self.last = _Layer(field, partial(_polynomial, field, k2), m2)

    def encrypt(self, t: bytes, x: bytes) -> bytes:
        x = self.E.encrypt(self.first.apply(t, x))
        x = self.E.encrypt(self.middle.apply(t, x))
        return self.last.apply(t, x)

    def decrypt(self, t: bytes, y: bytes) -> bytes:
        y = self.E.decrypt(self.last.invert(t, y))
        y = self.E.decrypt(self.middle.invert(t, y))
        return self.first.invert(t, y)


def _polynomial(field: Field, k: bytes, x: bytes) -> bytes:
    """k x_1 + ... + k^w x_w"""
    return field.horner(k, b"".join(reversed(blocks(x, field.n))))


def _doubled_sum(field: Field, x: bytes) -> bytes:
    return field.double(xor(*blocks(x, field.n)))


class _Layer:
    def __init__(self, field: Field, s: Callable[[bytes], bytes], m: bytes) -> None:
        self.field, self.s, self.m = field, s, m

    def apply(self, t: bytes, x: bytes) -> bytes:
        w = len(x) // self.field.n
        self._c(w)
        return xor(x, self.s(x) * w, self._masks(w), t * w)

    def invert(self, t: bytes, y: bytes) -> bytes:
        w = len(y) // self.field.n
        u = xor(y, self._masks(w), t * w)
        return xor(u, self.field.mul(self.s(u), self.field.inverse(self._c(w))) * w)

    def _c(self, w: int) -> bytes:
        one = le(self.field.n, 1)
        c = xor(one, self.s(one * w))
        if not any(c):
            raise ValueError(f"bad key: it makes a layer of CTET+ singular on messages of {w} blocks")
        return c

    def _masks(self, w: int) -> bytes:
        masks = [self.m]
        while len(masks) < w:
            masks.append(self.field.double(masks[-1]))
        return b"".join(masks)
