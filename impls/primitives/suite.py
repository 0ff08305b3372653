"""The block cipher and fields that a reference is given.

A reference that takes everything from its suite runs unchanged at full size, with counted operations
(a subclass overrides `spend`), and at toy sizes (a subclass overrides `n`, the moduli and `cipher`).
"""

from functools import cached_property, partial
from typing import Literal, Protocol

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from widebench.impls.primitives.field import BitOrder, Field
from widebench.impls.primitives.strings import blocks

Operation = Literal["cipher_call", "aes_round", "gf128_product", "gf256_product"]


class BlockCipher(Protocol):
    """Each call takes any number of whole blocks."""

    def encrypt(self, data: bytes) -> bytes: ...
    def decrypt(self, data: bytes) -> bytes: ...


class Suite:
    """AES and GF(2^128)."""

    n = 16  # bytes in a block
    modulus = 1 << 128 | 0x87
    polyval_modulus = 1 << 128 | 1 << 127 | 1 << 126 | 1 << 121 | 1

    def spend(self, operation: Operation, amount: int, *inputs: bytes) -> None:
        """Told of each costly step, with every value that the step depends on."""

    def cipher(self, key: bytes) -> BlockCipher:
        return _Aes(key, self)

    def field(self, order: BitOrder) -> Field:
        """x^128 + x^7 + x^2 + x + 1: `little` for XTS, `big` for CMAC, `reflected` for GHASH."""
        return Field(self.modulus, order, on_product=partial(self.spend, "gf128_product", 1))

    @cached_property
    def ghash(self) -> Field:
        return self.field("reflected")

    @cached_property
    def polyval(self) -> Field:
        spend = partial(self.spend, "gf128_product", 1)
        return Field(self.polyval_modulus, "little", montgomery=True, on_product=spend)


class _Aes:
    def __init__(self, key: bytes, suite: Suite) -> None:
        aes = Cipher(algorithms.AES(key), modes.ECB())
        self._forward, self._inverse = aes.encryptor(), aes.decryptor()
        self._key, self._suite = key, suite

    def encrypt(self, data: bytes) -> bytes:
        self._account_for(data)
        return self._forward.update(data)

    def decrypt(self, data: bytes) -> bytes:
        self._account_for(data)
        return self._inverse.update(data)

    def _account_for(self, data: bytes) -> None:
        if len(data) % 16:
            raise ValueError(f"AES takes whole blocks, not {len(data)} bytes")
        for block in blocks(data, 16):
            self._suite.spend("cipher_call", 1, self._key, block)
            self._suite.spend("aes_round", len(self._key) // 4 + 6, self._key, block)
