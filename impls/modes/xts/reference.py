"""XTS (IEEE Std 1619), with ciphertext stealing."""

from collections.abc import Callable

from widebench.impls.primitives.strings import ceil_div, xor
from widebench.impls.primitives.suite import Suite


class Xts:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.field = suite.n, suite.field("little")
        self.E1 = suite.cipher(key[: len(key) // 2])
        self.E2 = suite.cipher(key[len(key) // 2 :])

    def encrypt(self, i: bytes, P: bytes) -> bytes:
        return self._apply(self.E1.encrypt, self._masks(i, len(P)), P)

    def decrypt(self, i: bytes, C: bytes) -> bytes:
        T = self._masks(i, len(C))
        if len(C) % self.n:
            T[-2], T[-1] = T[-1], T[-2]
        return self._apply(self.E1.decrypt, T, C)

    def _masks(self, i: bytes, length: int) -> list[bytes]:
        T = [self.E2.encrypt(i)]
        for _ in range(ceil_div(length, self.n) - 1):
            T.append(self.field.double(T[-1]))
        return T

    def _apply(self, cipher: Callable[[bytes], bytes], T: list[bytes], P: bytes) -> bytes:
        def xex(data: bytes, masks: bytes) -> bytes:
            return xor(cipher(xor(data, masks)), masks)

        m, partial = divmod(len(P), self.n)
        C = xex(P[: m * self.n], b"".join(T[:m]))
        if not partial:
            return C
        CC = C[-self.n :]
        return C[: -self.n] + xex(P[-partial:] + CC[partial:], T[m]) + CC[:partial]
