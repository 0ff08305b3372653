"""AEADs over the docked double decker (ePrint 2024/084, section 8). Each adds one block to the plaintext."""

from hmac import compare_digest

from widebench.impls.modes.ddd.reference import BbbDddAes, DddAes, DddAesPlus, polyval_with_length
from widebench.impls.primitives.strings import ceil_div, int_le, le
from widebench.impls.primitives.suite import Suite
from widebench.impls.reference import NotAuthenticError


class _Aaa:
    """The nonce's first w bits are the tweak; the rest of it is hashed with the associated data."""

    cipher_class: type[DddAes | BbbDddAes]

    def __init__(self, key: bytes, suite: Suite) -> None:
        self.suite, self.n = suite, suite.n
        self.TWBC, self.L = self.cipher_class(key[: -self.n], suite), key[-self.n :]

    def seal(self, N: bytes, A: bytes, P: bytes) -> bytes:
        left, right = self._split(N)
        return self.TWBC.encrypt(left, self.J(right + A) + P)

    def open(self, N: bytes, A: bytes, C: bytes) -> bytes:
        if len(C) < 2 * self.n:
            raise NotAuthenticError
        left, right = self._split(N)
        SP = self.TWBC.decrypt(left, C)
        if not compare_digest(SP[: self.n], self.J(right + A)):
            raise NotAuthenticError
        return SP[self.n :]

    def J(self, X: bytes) -> bytes:
        return polyval_with_length(self.suite, self.L, X)

    def _split(self, N: bytes) -> tuple[bytes, bytes]:
        """Where the cut falls inside a byte, the bits above it get a byte of their own."""
        w = self.TWBC.tweak_bits
        cut = ceil_div(w, 8)
        spare, left = divmod(int_le(N[:cut]), 1 << w)
        return le(cut, left), (bytes([spare]) if w % 8 else b"") + N[cut:]


class AaaDddAes(_Aaa):
    cipher_class = DddAes


class AaaBbbDddAes(_Aaa):
    cipher_class = BbbDddAes


class EteDddAesPlus:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.TWBC = suite.n, DddAesPlus(key, suite)

    def seal(self, N: bytes, A: bytes, P: bytes) -> bytes:
        return self.TWBC.encrypt(le(8, len(N)) + N + A, P + bytes(self.n))

    def open(self, N: bytes, A: bytes, C: bytes) -> bytes:
        if len(C) < 2 * self.n:
            raise NotAuthenticError
        encoded = self.TWBC.decrypt(le(8, len(N)) + N + A, C)
        if not compare_digest(encoded[-self.n :], bytes(self.n)):
            raise NotAuthenticError
        return encoded[: -self.n]
