"""XTS over the lightweight block ciphers that the Adiantum paper compares."""

from widebench.impls.modes.xts.reference import Xts
from widebench.impls.primitives.lightweight import Noekeon, Speck128, Xtea
from widebench.impls.primitives.strings import blocks
from widebench.impls.primitives.suite import BlockCipher, Suite

_CIPHERS: dict[str, type[Speck128 | Noekeon | Xtea]] = {
    "speck128": Speck128,
    "noekeon": Noekeon,
    "xtea": Xtea,
}
_MODULI = {16: Suite.modulus, 8: 1 << 64 | 0x1B}


class LightweightXts(Xts):
    def __init__(self, key: bytes, suite: Suite, cipher: str) -> None:
        super().__init__(key, _SuiteOf(cipher, suite))


class _SuiteOf(Suite):
    """Another cipher in place of AES. Its calls are reported to the suite that was given."""

    def __init__(self, cipher: str, given: Suite) -> None:
        self._cipher, self._given = _CIPHERS[cipher], given
        self.n = self._cipher.BLOCK_BYTES
        self.modulus = _MODULI[self.n]

    def cipher(self, key: bytes) -> BlockCipher:
        return _Counted(self._cipher(key), key, self._given)


class _Counted:
    def __init__(self, cipher: Speck128 | Noekeon | Xtea, key: bytes, suite: Suite) -> None:
        self._cipher, self._key, self._suite = cipher, key, suite

    def encrypt(self, data: bytes) -> bytes:
        return self._cipher.encrypt(self._reported(data))

    def decrypt(self, data: bytes) -> bytes:
        return self._cipher.decrypt(self._reported(data))

    def _reported(self, data: bytes) -> bytes:
        for block in blocks(data, self._cipher.BLOCK_BYTES):
            self._suite.spend("cipher_call", 1, self._key, block)
        return data
