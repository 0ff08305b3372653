"""ButterKnife (Andreeva, Cogliati, Lallemand, Minier, Purnal and Roy, ePrint 2022/1534).

A tweakable function from 16 bytes to 128: seven rounds of Deoxys-BC-256, then eight branches of eight more.
"""

from collections.abc import Sequence

from widebench.impls.primitives.aes_rounds import keyless_round, permute
from widebench.impls.primitives.strings import blocks, xor
from widebench.impls.primitives.suite import Suite

BRANCHES = 8
TRUNK_ROUNDS, BRANCH_ROUNDS = 7, 8

# Deoxys-BC's h. Two third-party implementations of ButterKnife apply its inverse instead.
DEOXYS_PERMUTATION = (1, 6, 11, 12, 5, 10, 15, 0, 9, 14, 3, 4, 13, 2, 7, 8)

_RCON = bytes.fromhex("2f5ebc63c697356ad4b37dfaefc59139")
_LFSR = bytes(b << 1 & 0xFF | (b >> 7 ^ b >> 5) & 1 for b in range(256))


def subtweakeys(key: bytes, tweak: bytes, h: Sequence[int] = DEOXYS_PERMUTATION) -> list[bytes]:
    """STK_0 to STK_15 of Deoxys-BC-256, with the key as TK2 and the tweak as TK1."""
    STK = []
    for rcon in _RCON:
        STK.append(xor(key, tweak, bytes([1, 2, 4, 8, rcon, rcon, rcon, rcon]) + bytes(8)))
        key, tweak = permute(key, h).translate(_LFSR), permute(tweak, h)
    return STK


class ButterKnife:
    def __init__(self, key: bytes, suite: Suite, h: Sequence[int] = DEOXYS_PERMUTATION) -> None:
        if suite.n != 16:
            raise ValueError("ButterKnife has no toy size")
        self._key, self._suite, self._h = key, suite, h

    def expand(self, tweak: bytes, inputs: bytes, output_blocks: int) -> bytes:
        """The first `output_blocks` of the outputs for each block of `inputs`. Other branches are not run."""
        STK = subtweakeys(self._key, tweak, self._h)
        X = blocks(inputs, 16)
        state = inputs
        for stk in STK[:TRUNK_ROUNDS]:
            state = keyless_round(xor(state, stk * len(X)))

        branches = [
            (x, fork, j + 1) for x, fork in zip(X, blocks(state, 16), strict=True) for j in range(BRANCHES)
        ]
        del branches[output_blocks:]
        for x, _, j in branches:
            self._suite.spend(
                "aes_round", TRUNK_ROUNDS * (j == 1) + BRANCH_ROUNDS, self._key, tweak, x, bytes([j])
            )

        state = forks = b"".join(fork for _, fork, _ in branches)
        constants = b"".join(bytes(8) + bytes([j] * 4) + bytes(4) for _, _, j in branches)
        for stk in STK[TRUNK_ROUNDS:-1]:
            state = keyless_round(xor(state, stk * len(branches), constants))
        return xor(state, STK[-1] * len(branches), constants, forks)
