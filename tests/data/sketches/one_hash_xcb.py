"""XCB with one hash key, but a random function for its hash. No difference helps; swapping bodies does."""

from sketch_parts import aes, sound_hash, sound_stream, xor

KEY_BYTES, TWEAK_BYTES, MIN_BYTES, STEP_BYTES = 32, 16, 32, 16


def xcb(key, tweak, data, first, last):
    middle = xor(aes(key + first)[0](data[-16:]), sound_hash(key, tweak, data[:-16]))
    body = xor(data[:-16], sound_stream(key, middle, len(data) - 16))
    return body + aes(key + last)[1](xor(middle, sound_hash(key, tweak, body)))


def encrypt(key, tweak, data):
    return xcb(key, tweak, data, b"e", b"d")


def decrypt(key, tweak, data):
    return xcb(key, tweak, data, b"d", b"e")
