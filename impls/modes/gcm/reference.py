"""GCM (NIST SP 800-38D) with a whole block of tag, in the standard's symbols."""

from hmac import compare_digest

from widebench.impls.primitives.strings import be, ceil_div, xor, zpad
from widebench.impls.primitives.suite import Suite
from widebench.impls.reference import NotAuthenticError


class Gcm:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.field = suite.n, suite.ghash
        self.counter_bytes = ceil_div(self.n, 4)
        self.E = suite.cipher(key)
        self.H = self.E.encrypt(bytes(self.n))

    def seal(self, IV: bytes, A: bytes, P: bytes) -> bytes:
        J0 = self._first_counter(IV)
        C = self._gctr(J0, P)
        return C + self._tag(J0, A, C)

    def open(self, IV: bytes, A: bytes, sealed: bytes) -> bytes:
        C, T = sealed[: -self.n], sealed[-self.n :]
        J0 = self._first_counter(IV)
        if not compare_digest(T, self._tag(J0, A, C)):
            raise NotAuthenticError
        return self._gctr(J0, C)

    def _first_counter(self, IV: bytes) -> bytes:
        if len(IV) + self.counter_bytes == self.n:
            return IV + be(self.counter_bytes, 1)
        return self._ghash(b"", IV)

    def _gctr(self, J0: bytes, X: bytes) -> bytes:
        """Starts at the block after J0. The counter wraps without a carry."""
        width = self.counter_bytes
        first = int.from_bytes(J0[-width:]) + 1
        inputs = (J0[:-width] + be(width, first + i) for i in range(ceil_div(len(X), self.n)))
        return xor(X, self.E.encrypt(b"".join(inputs))[: len(X)])

    def _tag(self, J0: bytes, A: bytes, C: bytes) -> bytes:
        return xor(self._ghash(A, C), self.E.encrypt(J0))

    def _ghash(self, A: bytes, C: bytes) -> bytes:
        half = self.n // 2
        lengths = be(half, 8 * len(A)) + be(self.n - half, 8 * len(C))
        return self.field.horner(self.H, zpad(A, self.n) + zpad(C, self.n) + lengths)
