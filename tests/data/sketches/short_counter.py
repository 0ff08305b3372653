"""The key stream repeats after 256 blocks."""

from sketch_parts import hbsh, sound_stream

KEY_BYTES, TWEAK_BYTES, MIN_BYTES, STEP_BYTES = 32, 16, 32, 16


def stream(key, nonce, length):
    return (sound_stream(key, nonce, min(length, 4096)) * (length // 4096 + 1))[:length]


encrypt, decrypt = hbsh(stream=stream)
