"""The ChaCha stream cipher (Bernstein, 2008)."""

from widebench.impls.primitives.chacha import chacha
from widebench.impls.primitives.strings import xor
from widebench.impls.primitives.suite import Suite


class ChaCha:
    def __init__(self, key: bytes, suite: Suite, rounds: int) -> None:
        self.key, self.rounds = key, rounds

    def encrypt(self, nonce: bytes, data: bytes) -> bytes:
        return xor(data, chacha(self.rounds, self.key, nonce, len(data)))

    decrypt = encrypt
