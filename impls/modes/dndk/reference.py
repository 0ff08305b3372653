"""The two designs of DNDK-GCM (draft-gueron-cfrg-dndkgcm). Their layouts need a 16-byte block."""

from widebench.impls.modes.gcm.derived import Derived, DerivedKeyGcm
from widebench.impls.primitives.strings import le, xor
from widebench.impls.primitives.suite import Suite


class _Dndk(DerivedKeyGcm):
    def __init__(self, key: bytes, suite: Suite, commit: bool = False) -> None:
        super().__init__(suite)
        self.E, self.commit = suite.cipher(key), commit
        self.indices = range(5 if commit else 3)

    @staticmethod
    def _combine(x: list[bytes], IV: bytes) -> Derived:
        sums = b"".join(xor(x[0], block) for block in x[1:])
        return Derived(sums[:32], IV, sums[32:])


class DndkV2(_Dndk):
    def derive(self, N: bytes) -> Derived:
        Z = N.ljust(27, b"\0")
        config = 128 * self.commit + 8 * (len(N) - 12)
        return self._combine([self.E.encrypt(Z[:15] + le(1, config + i)) for i in self.indices], Z[15:])


class DndkV1(_Dndk):
    def derive(self, N: bytes) -> Derived:
        y = [
            xor(self.E.encrypt(le(4, 2 * i) + N[:12]), self.E.encrypt(le(4, 2 * i + 1) + N[12:]))
            for i in self.indices
        ]
        return self._combine(y, bytes(12))
