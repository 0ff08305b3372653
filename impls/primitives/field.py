"""Binary fields on blocks, in the three bit orders that modes use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from widebench.impls.primitives.strings import blocks, int_le, le, xor

_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

BitOrder = Literal["little", "big", "reflected"]


@dataclass(frozen=True)
class Field:
    """GF(2)[x] modulo `modulus`, whose bit i is the coefficient of x^i.

    A block's x^0 is the low bit of its first byte (`little`), the low bit of its last byte (`big`), or the
    high bit of its first byte (`reflected`, as in GCM). A `montgomery` product is a b x^-degree.
    """

    modulus: int
    order: BitOrder
    montgomery: bool = False
    on_product: Callable[[bytes, bytes], None] | None = None

    @property
    def n(self) -> int:
        """Bytes in an element."""
        return (self.modulus.bit_length() - 1) // 8

    def mul(self, a: bytes, b: bytes) -> bytes:
        """Quickest when `b` is the factor that recurs."""
        if self.on_product:
            self.on_product(a, b)
        product = 0
        tables = _multiples(self.modulus, self.montgomery, int_le(self._little(b)))
        for table, byte in zip(tables, self._little(a), strict=True):
            product ^= table[byte]
        return self._little(le(self.n, product))

    def double(self, a: bytes) -> bytes:
        """a x"""
        return self._little(le(self.n, _times_x(int_le(self._little(a)), self.modulus)))

    def inverse(self, a: bytes) -> bytes:
        """The b for which `mul(mul(c, a), b)` is c. It is not reported as products."""
        u, v = int_le(self._little(a)), self.modulus
        if u == 0:
            raise ZeroDivisionError("zero has no inverse")
        g, h = 1, 0  # Euclid's algorithm keeps u = g a and v = h a
        while u != 1:
            if u.bit_length() < v.bit_length():
                u, v, g, h = v, u, h, g
            shift = u.bit_length() - v.bit_length()
            u, g = u ^ v << shift, g ^ h << shift
        for _ in range(16 * self.n if self.montgomery else 0):
            g = _times_x(g, self.modulus)
        return self._little(le(self.n, g))

    def horner(self, h: bytes, data: bytes) -> bytes:
        """X_1 h^m + ... + X_m h, for the m whole blocks of `data`."""
        total = bytes(self.n)
        for block in blocks(data, self.n):
            total = self.mul(xor(total, block), h)
        return total

    def _little(self, block: bytes) -> bytes:
        """Converts to little-endian bit order, and back."""
        if self.order == "reflected":
            return block.translate(_BITS_REVERSED)
        return block[::-1] if self.order == "big" else block


def _times_x(a: int, modulus: int) -> int:
    return min(a << 1, a << 1 ^ modulus)


@lru_cache(maxsize=64)
def _multiples(modulus: int, montgomery: bool, factor: int) -> list[list[int]]:
    """Entry [i][v] is the product of `factor` and v x^(8 i)."""
    degree = modulus.bit_length() - 1
    for _ in range(degree if montgomery else 0):
        factor = (factor ^ modulus if factor & 1 else factor) >> 1
    tables = []
    for _ in range(degree // 8):
        table = [0]
        for _ in range(8):
            table += [entry ^ factor for entry in table]
            factor = _times_x(factor, modulus)
        tables.append(table)
    return tables
