"""XAES-256-GCM (C2SP), and the two ways to commit to its key of ePrint 2025/758, in that paper's symbols.

At every block size a constant takes a quarter of a block's bits, and U and V three quarters each, so they
are held as integers. Toy blocks have no room for the real constants, and take the least that stay distinct.
"""

from hmac import compare_digest

from widebench.impls.modes.gcm.derived import Derived, DerivedKeyGcm
from widebench.impls.primitives.strings import be, ceil_div, xor
from widebench.impls.primitives.suite import Suite
from widebench.impls.reference import NotAuthenticError

_CONSTANTS = (0x00015800, 0x00025800, int.from_bytes(b"XCMT"), 0x00010001, 0x00010002)
_TOY_CONSTANTS = (1, 2, 3, 1, 2)


class Xaes(DerivedKeyGcm):
    def __init__(self, key: bytes, suite: Suite, commit: bool = False) -> None:
        super().__init__(suite)
        self.commit = commit
        self.constant_bits, self.half_nonce_bits = 2 * self.n, 6 * self.n
        constants = _CONSTANTS if self.n == 16 else _TOY_CONSTANTS
        self.const1, self.const2, self.const3, self.const4, self.const5 = constants
        self.E = suite.cipher(key)
        self.K1 = suite.field("big").double(self.E.encrypt(bytes(self.n)))

    def derive(self, N: bytes) -> Derived:
        """U is the start of the nonce and V its end; in a short nonce they overlap."""
        bits = self.half_nonce_bits
        U, V = int.from_bytes(N) >> (8 * len(N) - bits), int.from_bytes(N) % 2**bits
        shortfall = max(0, 2 * bits // 8 - len(N))
        K_C = self.F_com(U, V, shortfall) if self.commit else b""
        return Derived(self.K_U(U), be(ceil_div(bits, 8), V), K_C)

    def K_U(self, U: int) -> bytes:
        M1, M2 = (xor(self.before(const, U), self.K1) for const in (self.const1, self.const2))
        return self.E.encrypt(M1 + M2)

    def F_com(self, U: int, V: int, shortfall: int = 0) -> bytes:
        """`shortfall`, the bytes by which U and V overlap, is the first byte of the last two constants."""
        X1 = self.E.encrypt(self.before(self.const3, U))
        W1, W2 = (
            xor(X1, self.after(V, shortfall << 24 | const), self.K1) for const in (self.const4, self.const5)
        )
        return self.E.encrypt(W1 + W2)

    def before(self, const: int, U: int) -> bytes:
        """const || U"""
        return be(self.n, const << self.half_nonce_bits | U)

    def after(self, V: int, const: int) -> bytes:
        """V || const"""
        return be(self.n, V << self.constant_bits | const)


class PaddedXaes:
    """The padding fix of Appendix C.1."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        self.xaes, self.zeros = Xaes(key, suite), bytes(2 * suite.n)

    def seal(self, N: bytes, A: bytes, P: bytes) -> bytes:
        return self.xaes.seal(N, A, self.zeros + P)

    def open(self, N: bytes, A: bytes, sealed: bytes) -> bytes:
        padded = self.xaes.open(N, A, sealed)
        if not compare_digest(padded[: len(self.zeros)], self.zeros):
            raise NotAuthenticError
        return padded[len(self.zeros) :]
