"""A small block cipher and field, for the references to run over."""

import hashlib
import struct

from widebench.impls.primitives.field import BitOrder, Field
from widebench.impls.primitives.gf256 import Gf256
from widebench.impls.primitives.strings import blocks
from widebench.impls.primitives.suite import BlockCipher, Suite

# Each is primitive, so that doubling has the longest cycle, and has the term x, which GEM's field needs.
MODULI = {8: 0x12B, 16: 0x1100B, 24: 0x100001B, 32: 0x100400007}
BITS = tuple(MODULI)

_ROUNDS = 8
_MULTIPLIER = 0x9E3779B5  # odd; near 2^32 over the golden ratio

Call = tuple[bytes, bytes]  # a key and an input block


class ToySuite(Suite):
    """Counts the cipher's calls, and lists them in `trace` unless that is None."""

    def __init__(self, bits: int) -> None:
        self.n = bits // 8
        self.modulus = self.polyval_modulus = MODULI[bits]
        self.calls = 0
        self.trace: list[Call] | None = None

    def cipher(self, key: bytes) -> BlockCipher:
        return _ToyCipher(key, self)

    def field(self, order: BitOrder) -> Field:
        return Field(self.modulus, order)


class _ToyCipher:
    """A round XORs a key, multiplies to carry bits up, and folds the top half down.

    It only has to look random to attacks on the mode. A key has any length.
    """

    def __init__(self, key: bytes, suite: ToySuite) -> None:
        self._key, self._suite = key, suite
        self._half, self._mask = 4 * suite.n, (1 << 8 * suite.n) - 1
        words = struct.unpack(f"<{_ROUNDS + 1}I", hashlib.shake_128(key).digest(4 * (_ROUNDS + 1)))
        self._last_key, *self._round_keys = (word & self._mask for word in words)

    def encrypt(self, data: bytes) -> bytes:
        n, half, mask = self._suite.n, self._half, self._mask
        output = b""
        for block in self._account_for(data):
            x = int.from_bytes(block)
            for key in self._round_keys:
                x = (x ^ key) * _MULTIPLIER & mask
                x ^= x >> half
            output += (x ^ self._last_key).to_bytes(n)
        return output

    def decrypt(self, data: bytes) -> bytes:
        n, half, mask = self._suite.n, self._half, self._mask
        inverse = pow(_MULTIPLIER, -1, mask + 1)
        output = b""
        for block in self._account_for(data):
            x = int.from_bytes(block) ^ self._last_key
            for key in reversed(self._round_keys):
                x = ((x ^ x >> half) * inverse & mask) ^ key
            output += x.to_bytes(n)
        return output

    def _account_for(self, data: bytes) -> list[bytes]:
        suite = self._suite
        if len(data) % suite.n:
            raise ValueError(f"the toy cipher takes whole blocks of {suite.n} bytes, not {len(data)} bytes")
        inputs = blocks(data, suite.n)
        suite.calls += len(inputs)
        if suite.trace is not None:
            suite.trace += [(self._key, block) for block in inputs]
        return inputs


class TabledGf256(Gf256):
    """The same hash from tables of the key's multiples, which more than halves the time of a GEM query."""

    def __init__(self, suite: Suite) -> None:
        super().__init__(suite)
        self._tables: dict[bytes, list[list[int]]] = {}

    def horner(self, h: bytes, data: bytes) -> bytes:
        if h not in self._tables:
            self._tables[h] = [self._multiples(h, shift) for shift in range(0, 8 * self.n, 8)]
        tables, total = self._tables[h], 0
        for element in blocks(data, self.n):
            factor, total = total ^ int.from_bytes(element), 0
            for table in tables:
                total ^= table[factor & 0xFF]
                factor >>= 8
        return total.to_bytes(self.n)

    def _multiples(self, h: bytes, shift: int) -> list[int]:
        """Entry v is the product of h and v << shift."""
        table = [0]
        for bit in range(shift, shift + 8):
            product = int.from_bytes(self.mul((1 << bit).to_bytes(self.n), h))
            table += [entry ^ product for entry in table]
        return table
