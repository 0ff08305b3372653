"""EME (Halevi and Rogaway) and EME2 (IEEE Std 1619.2): encrypt each block, mix, and encrypt each again."""

from collections.abc import Callable

from widebench.impls.primitives.field import Field
from widebench.impls.primitives.strings import blocks, xor, zpad
from widebench.impls.primitives.suite import Suite

Cipher = Callable[[bytes], bytes]


def doublings(field: Field, first: bytes, count: int) -> list[bytes]:
    """first, 2 first, 4 first ..."""
    values = [first]
    while len(values) < count:
        values.append(field.double(values[-1]))
    return values


class Eme:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.field = suite.n, suite.field("little")
        self.E = suite.cipher(key)
        self.L = self.field.double(self.E.encrypt(bytes(self.n)))

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        return self._apply(self.E.encrypt, T, P)

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self._apply(self.E.decrypt, T, C)

    def _apply(self, f: Cipher, T: bytes, P: bytes) -> bytes:
        m = len(P) // self.n
        L = b"".join(doublings(self.field, self.L, m))
        PPP = blocks(f(xor(P, L)), self.n)
        MP = xor(T, *PPP)
        MC = f(MP)
        M = doublings(self.field, xor(MP, MC), m)
        CCC = [xor(PPP[i], M[i]) for i in range(1, m)]
        CCC.insert(0, xor(MC, T, *CCC))
        return xor(f(b"".join(CCC)), L)


class Eme2:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n, self.field = suite.n, suite.field("little")
        self.R, self.L = key[: self.n], key[self.n : 2 * self.n]
        self.E = suite.cipher(key[2 * self.n :])

    def encrypt(self, T: bytes, P: bytes) -> bytes:
        return self._apply(self.E.encrypt, self.H(T), P)

    def decrypt(self, T: bytes, C: bytes) -> bytes:
        return self._apply(self.E.decrypt, self.H(T), C)

    def H(self, T: bytes) -> bytes:
        if not T:
            return self.E.encrypt(self.R)
        digest, mask = bytes(self.n), self.R
        for piece in blocks(T, self.n):
            mask = self.field.double(mask)
            if len(piece) < self.n:
                mask = self.field.double(mask)
            digest = xor(digest, self.E.encrypt(xor(self._pad(piece), mask)), mask)
        return digest

    def _apply(self, f: Cipher, H: bytes, P: bytes) -> bytes:
        m = len(P) // self.n
        whole, P_rest = P[: m * self.n], P[m * self.n :]
        L = b"".join(doublings(self.field, self.L, m))
        PPP = blocks(f(xor(whole, L)), self.n)

        MP = xor(H, *PPP, self._pad(P_rest))
        MC = f(MP)
        C_rest = xor(P_rest, MC[: len(P_rest)])
        if P_rest:
            MC = f(MC)
        CCC = self._mix(f, xor(MP, MC), PPP)
        CCC.insert(0, xor(MC, H, *CCC, self._pad(C_rest)))
        return xor(f(b"".join(CCC)), L) + C_rest

    def _mix(self, f: Cipher, M_1: bytes, PPP: list[bytes]) -> list[bytes]:
        """All blocks but the first. A mask serves as many blocks as it has bits."""
        CCC, M = [], M_1
        for i in range(1, len(PPP)):
            if i % (8 * self.n):
                M = self.field.double(M)
                CCC.append(xor(PPP[i], M))
            else:
                MP = xor(PPP[i], M_1)
                MC = f(MP)
                M = xor(MP, MC)
                CCC.append(xor(MC, M_1))
        return CCC

    def _pad(self, X: bytes) -> bytes:
        """A short piece gains a one bit and zeros. An absent one counts as zero."""
        if not X:
            return bytes(self.n)
        return zpad(X + b"\x80", self.n) if len(X) < self.n else X
