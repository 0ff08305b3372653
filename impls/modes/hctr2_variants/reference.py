"""Two ways to take HCTR2 beyond the birthday bound (Chen and others, ePrint 2026/085)."""

from widebench.impls.modes.hctr2.reference import Hctr2
from widebench.impls.primitives.strings import xor
from widebench.impls.primitives.suite import Suite


class Chctr2:
    """A cascade of two."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        half = len(key) // 2
        self.first, self.second = Hctr2(key[:half], suite), Hctr2(key[half:], suite)

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        return self.second.encrypt(T, self.first.encrypt(T, P))

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self.first.decrypt(T, self.second.decrypt(T, C))


class Hctr2Twkd:
    """A key for each tweak, derived as in CENC."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        self.suite, self.E = suite, suite.cipher(key)

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        return self._derive(T).encrypt(b"", P)

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self._derive(T).decrypt(b"", C)

    def _derive(self, T: bytes) -> Hctr2:
        if T[0] >> 6:
            raise ValueError("the top two bits of the tweak's first byte must be zero")
        e = [self.E.encrypt(bytes([i << 6 | T[0]]) + T[1:]) for i in range(3)]
        return Hctr2(xor(e[0], e[1]) + xor(e[0], e[2]), self.suite)
