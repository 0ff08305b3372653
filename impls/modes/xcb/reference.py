"""The XCB family: a block cipher call, a hash, a counter mode, a hash and an inverse call.

All but XCB* are broken, and are here for study only.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

from widebench.impls.primitives.strings import be, blocks, ceil_div, xor, zpad
from widebench.impls.primitives.suite import BlockCipher, Suite

Hash = Callable[[bytes, bytes], bytes]


class Xcb(ABC):
    """What the family shares. The lone block passes through the block cipher; the rest is the body."""

    lone_block_is_last = False
    K_e: BlockCipher
    K_c: BlockCipher
    K_d: BlockCipher

    def __init__(self, suite: Suite) -> None:
        self.n, self.field = suite.n, suite.ghash

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        return self._apply(self.K_e, self.h1, self.h2, self.K_d, T, P)

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self._apply(self.K_d, self.h2, self.h1, self.K_e, T, C)

    def _apply(
        self, K_in: BlockCipher, h_in: Hash, h_out: Hash, K_out: BlockCipher, T: bytes, X: bytes
    ) -> bytes:
        n = self.n
        A, B = (X[-n:], X[:-n]) if self.lone_block_is_last else (X[:n], X[n:])
        D = self.enter(K_in, A, h_in(T, B))
        E = xor(B, self.c(D, len(B)))
        G = self.leave(K_out, D, h_out(T, E))
        return E + G if self.lone_block_is_last else G + E

    def enter(self, K: BlockCipher, A: bytes, u: bytes) -> bytes:
        return xor(K.encrypt(A), u)

    def leave(self, K: BlockCipher, D: bytes, v: bytes) -> bytes:
        return K.decrypt(xor(D, v))

    @abstractmethod
    def h1(self, T: bytes, X: bytes) -> bytes:
        """The hash on the plaintext's side."""

    @abstractmethod
    def h2(self, T: bytes, X: bytes) -> bytes:
        """The hash on the ciphertext's side."""

    def c(self, D: bytes, length: int) -> bytes:
        inputs = (self.counter(D, i) for i in range(ceil_div(length, self.n)))
        return self.K_c.encrypt(b"".join(inputs))[:length]

    def counter(self, D: bytes, i: int) -> bytes:
        """The last quarter of the block counts, and wraps without a carry."""
        width = ceil_div(self.n, 4)
        return D[:-width] + be(width, int.from_bytes(D[-width:]) + i)

    def ghash(self, H: bytes, A: bytes, C: bytes) -> bytes:
        return self.field.horner(H, zpad(A, self.n) + zpad(C, self.n) + self.lengths(A, C))

    def lengths(self, A: bytes, C: bytes) -> bytes:
        half = self.n // 2
        return be(half, 8 * len(A)) + be(self.n - half, 8 * len(C))


class XcbV1(Xcb):
    """McGrew and Fluhrer's first XCB."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        super().__init__(suite)
        K = self.subkeys(key, suite)
        self.K_e, self.K_c, self.K_d = (suite.cipher(K[i]) for i in (0, 2, 4))
        self.H1, self.H2 = K[1][: self.n], K[3][: self.n]

    def subkeys(self, key: bytes, suite: Suite) -> list[bytes]:
        E = suite.cipher(key)
        return [E.encrypt(be(self.n, i)) for i in range(5)]

    def h1(self, T: bytes, X: bytes) -> bytes:
        return self.ghash(self.H1, X, T)

    def h2(self, T: bytes, X: bytes) -> bytes:
        return self.ghash(self.H2, X, T)


class XcbStar(XcbV1):
    """Wang et al.'s repair: each hash masks both sides of its block cipher call."""

    def subkeys(self, key: bytes, suite: Suite) -> list[bytes]:
        return blocks(key, len(key) // 5)

    def enter(self, K: BlockCipher, A: bytes, u: bytes) -> bytes:
        return xor(K.encrypt(xor(A, u)), u)

    def leave(self, K: BlockCipher, D: bytes, v: bytes) -> bytes:
        return xor(K.decrypt(xor(D, v)), v)


class XcbAes(Xcb):
    """The second XCB, as IEEE Std 1619.2 has it."""

    lone_block_is_last = True

    def __init__(self, key: bytes, suite: Suite) -> None:
        super().__init__(suite)
        E = suite.cipher(key)
        S = [E.encrypt(be(self.n, i)) for i in range(7)]
        self.H1 = self.H2 = S[0]
        self.K_e, self.K_d, self.K_c = (suite.cipher((S[i] + S[i + 1])[: len(key)]) for i in (1, 3, 5))

    def h1(self, T: bytes, X: bytes) -> bytes:
        zero = bytes(self.n)
        return self.hash(self.H1, zero + T, zpad(X, self.n) + zero)

    def h2(self, T: bytes, X: bytes) -> bytes:
        zero = bytes(self.n)
        return self.hash(self.H2, T + zero, zpad(X, self.n) + self.lengths(T + zero, X))

    def hash(self, H: bytes, A: bytes, C: bytes) -> bytes:
        return self.ghash(H, A, C)


class XcbV2fb(XcbAes):
    """The second XCB on full blocks, as IACR ePrint 2024/1554 has it."""

    def counter(self, D: bytes, i: int) -> bytes:
        return xor(D, be(self.n, i))

    def hash(self, H: bytes, A: bytes, C: bytes) -> bytes:
        return self.field.horner(H, A + C + be(self.n, 8 * len(A + C)))


class XcbV3(XcbV2fb):
    """XCBv2fb with a key for each hash."""

    def __init__(self, key: bytes, suite: Suite) -> None:
        super().__init__(key, suite)
        self.H2 = suite.cipher(key).encrypt(be(self.n, 7))
