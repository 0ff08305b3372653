"""WCFB (Jivsov): a CBC-like pass, a mixing step and a CFB pass. Broken: for study only."""

from widebench.impls.primitives.strings import blocks, le, xor
from widebench.impls.primitives.suite import BlockCipher, Suite


class Wcfb:
    def __init__(self, key: bytes, suite: Suite) -> None:
        self.n = suite.n
        keys, self.IV = key[: -self.n], key[-self.n :]
        half = len(keys) // 2
        self.K, self.K_s = self.cipher(keys[:half], suite), self.cipher(keys[half:], suite)
        self.subkeys: dict[int, bytes] = {}

    def cipher(self, key: bytes, suite: Suite) -> BlockCipher:
        return suite.cipher(key)

    def encrypt(self, T: bytes, plaintext: bytes) -> bytes:
        m = len(plaintext) // self.n
        P = [*blocks(plaintext, self.n), self.E(m, T)]
        X = [xor(self.E(i, P[i]), P[i + 1]) for i in range(m)]
        X[m - 1] = xor(X[m - 1], X[0])
        X[0] = xor(X[0], self.E(m, xor(*X[1:])))
        C = [self.IV]
        for i in range(m):
            C.append(xor(self.E(i, C[-1]), X[i]))
        return b"".join(C[1:])

    def decrypt(self, T: bytes, ciphertext: bytes) -> bytes:
        m = len(ciphertext) // self.n
        C = blocks(ciphertext, self.n)
        X = [xor(self.E(i, C[i - 1] if i else self.IV), C[i]) for i in range(m)]
        X[0] = xor(X[0], self.E(m, xor(*X[1:])))
        X[m - 1] = xor(X[m - 1], X[0])
        P = {m: self.E(m, T)}
        for i in reversed(range(m)):
            P[i] = self.D(i, xor(X[i], P[i + 1]))
        return b"".join(P[i] for i in range(m))

    def E(self, i: int, x: bytes) -> bytes:
        return self.K.encrypt(xor(x, self.k(i)))

    def D(self, i: int, y: bytes) -> bytes:
        return xor(self.K.decrypt(y), self.k(i))

    def k(self, i: int) -> bytes:
        if i not in self.subkeys:
            self.subkeys[i] = self.K_s.encrypt(le(self.n, i))
        return self.subkeys[i]


class WcfbNull(Wcfb):
    """The mode with no cipher in it, to time what is left."""

    def cipher(self, key: bytes, suite: Suite) -> BlockCipher:
        return _XorWithKey(key[: self.n])


class _XorWithKey:
    def __init__(self, key: bytes) -> None:
        self.key = key

    def encrypt(self, data: bytes) -> bytes:
        return xor(data, self.key * (len(data) // len(self.key)))

    decrypt = encrypt
