"""HBSH without its block cipher: a three-round Feistel network, which adds its hash as Adiantum does."""

from sketch_parts import sound_hash, sound_stream, xor

KEY_BYTES, TWEAK_BYTES, MIN_BYTES, STEP_BYTES = 32, 16, 32, 1
ORDER = "little"


def add(block, sign, mask):
    total = int.from_bytes(block, ORDER) + sign * int.from_bytes(mask, ORDER)
    return (total % 2**128).to_bytes(16, ORDER)


def encrypt(key, tweak, data):
    middle = add(data[-16:], 1, sound_hash(key + b"in", tweak, data[:-16]))
    body = xor(data[:-16], sound_stream(key, middle, len(data) - 16))
    return body + add(middle, -1, sound_hash(key + b"out", tweak, body))


def decrypt(key, tweak, data):
    middle = add(data[-16:], 1, sound_hash(key + b"out", tweak, data[:-16]))
    body = xor(data[:-16], sound_stream(key, middle, len(data) - 16))
    return body + add(middle, -1, sound_hash(key + b"in", tweak, body))
