"""What a mode's reference.py provides: a class built as `Class(key, suite, **parameters)`.

Lengths are checked against the manifest before a reference is called.
"""

from typing import Protocol


class NotAuthenticError(ValueError):
    """An AEAD refused to open a message."""

    def __init__(self, message: str = "the message is not authentic") -> None:
        super().__init__(message)


class CipherReference(Protocol):
    def encrypt(self, tweak: bytes, data: bytes, /) -> bytes: ...
    def decrypt(self, tweak: bytes, data: bytes, /) -> bytes: ...


class AeadReference(Protocol):
    def seal(self, nonce: bytes, aad: bytes, data: bytes, /) -> bytes: ...
    def open(self, nonce: bytes, aad: bytes, sealed: bytes, /) -> bytes:
        """Raises NotAuthenticError."""


class HashReference(Protocol):
    def digest(self, data: bytes, /) -> bytes: ...
