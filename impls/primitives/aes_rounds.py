"""The steps of an AES round (FIPS 197), for designs that use other than the whole cipher.

Each function takes any number of whole blocks. Byte 4 c + r of a block is row r of column c.
"""

from collections.abc import Sequence
from functools import cache

from widebench.impls.primitives.field import Field
from widebench.impls.primitives.strings import blocks, xor
from widebench.impls.primitives.suite import Suite

_BYTES = Field(0x11B, "little")


@cache
def _times(factor: int) -> bytes:
    return b"".join(_BYTES.mul(bytes([value]), bytes([factor])) for value in range(256))


def _make_sbox() -> bytes:
    powers = [1]  # of 3, which generates the field's 255 units
    while len(powers) < 255:
        powers.append(_times(3)[powers[-1]])
    inverses = {0: 0} | {power: powers[-exponent] for exponent, power in enumerate(powers)}

    def affine(b: int) -> int:
        spread = b ^ b << 1 ^ b << 2 ^ b << 3 ^ b << 4
        return (spread ^ spread >> 8 ^ 0x63) & 0xFF

    return bytes(affine(inverses[value]) for value in range(256))


_SBOX = _make_sbox()
_INVERSE_SBOX = bytes(map(_SBOX.index, range(256)))
_SHIFT_ROWS = [5 * i % 16 for i in range(16)]
_INVERSE_SHIFT_ROWS = [13 * i % 16 for i in range(16)]
_MIX, _INVERSE_MIX = (2, 3, 1, 1), (14, 11, 13, 9)


def permute(data: bytes, pattern: Sequence[int]) -> bytes:
    """In each piece as long as the pattern, byte i becomes the old byte `pattern[i]`."""
    result = bytearray(len(data))
    for position, source in enumerate(pattern):
        result[position :: len(pattern)] = data[source :: len(pattern)]
    return bytes(result)


def keyless_round(state: bytes) -> bytes:
    """SubBytes, ShiftRows and MixColumns."""
    return _mix_columns(_sub_and_shift(state), _MIX)


def _sub_and_shift(state: bytes) -> bytes:
    return permute(state.translate(_SBOX), _SHIFT_ROWS)


def _mix_columns(state: bytes, coefficients: Sequence[int]) -> bytes:
    terms = (
        permute(state.translate(_times(coefficient)), [(row + distance) % 4 for row in range(4)])
        for distance, coefficient in enumerate(coefficients)
    )
    return xor(*terms)


class ReducedAes128:
    """AES-128 with its first `rounds + 1` round keys. As in the full cipher, the last round does not mix."""

    def __init__(self, key: bytes, rounds: int, suite: Suite) -> None:
        if suite.n != 16:
            raise ValueError("reduced-round AES has no toy size")
        self._suite, self._rounds = suite, rounds
        self._keys = [key]
        rcon = 1
        for _ in range(rounds):
            last = self._keys[-1]
            words = [xor((last[13:] + last[12:13]).translate(_SBOX), bytes([rcon, 0, 0, 0]))]
            for word in blocks(last, 4):
                words.append(xor(words[-1], word))
            self._keys.append(b"".join(words[1:]))
            rcon = _times(2)[rcon]

    def encrypt(self, data: bytes) -> bytes:
        keys = self._keys_for(data)
        state = xor(data, keys[0])
        for key in keys[1:-1]:
            state = xor(keyless_round(state), key)
        return xor(_sub_and_shift(state), keys[-1])

    def decrypt(self, data: bytes) -> bytes:
        keys = self._keys_for(data)
        state = xor(data, keys[-1])
        for r in reversed(range(self._rounds)):
            state = xor(permute(state, _INVERSE_SHIFT_ROWS).translate(_INVERSE_SBOX), keys[r])
            if r > 0:
                state = _mix_columns(state, _INVERSE_MIX)
        return state

    def _keys_for(self, data: bytes) -> list[bytes]:
        """Accounts for the calls, and repeats each round key for every block."""
        for block in blocks(data, 16):
            self._suite.spend("cipher_call", 1, self._keys[0], block)
            self._suite.spend("aes_round", self._rounds, self._keys[0], block)
        return [key * (len(data) // 16) for key in self._keys]
