"""A plain copy: the least that an out-of-place mode can cost."""

from widebench.impls.primitives.suite import Suite


class Memcpy:
    def __init__(self, key: bytes, suite: Suite) -> None:
        pass

    def encrypt(self, tweak: bytes, data: bytes) -> bytes:
        return data

    decrypt = encrypt
