from functools import reduce
from operator import xor

from widebench.impls.reference import NotAuthenticError


class KeyAsTag:
    def __init__(self, key, suite):
        self.key, self.table = key, bytes(byte ^ key[0] for byte in range(256))

    def seal(self, nonce, aad, data):
        text = data.translate(self.table)
        return text + bytes([reduce(xor, text, self.key[0])]) + self.key[1:]

    def open(self, nonce, aad, sealed):
        data = sealed[: -len(self.key)].translate(self.table)
        if self.seal(nonce, aad, data) != sealed:
            raise NotAuthenticError
        return data
