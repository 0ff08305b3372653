"""Byte strings as the papers write them."""


def xor(first: bytes, *others: bytes) -> bytes:
    """The XOR of strings of one length."""
    total = int.from_bytes(first)
    for other in others:
        if len(other) != len(first):
            raise ValueError(f"cannot XOR {len(first)} bytes with {len(other)}")
        total ^= int.from_bytes(other)
    return total.to_bytes(len(first))


def le(width: int, value: int) -> bytes:
    """`value` modulo 2^(8 width), little-endian."""
    return (value % (1 << 8 * width)).to_bytes(width, "little")


def be(width: int, value: int) -> bytes:
    """`value` modulo 2^(8 width), big-endian."""
    return le(width, value)[::-1]


def int_le(data: bytes) -> int:
    return int.from_bytes(data, "little")


def zpad(data: bytes, unit: int) -> bytes:
    """Adds zeros up to a multiple of `unit` bytes."""
    return data + bytes(-len(data) % unit)


def blocks(data: bytes, size: int) -> list[bytes]:
    """The last block may be short."""
    return [data[start : start + size] for start in range(0, len(data), size)]


def ceil_div(value: int, unit: int) -> int:
    return -(-value // unit)
