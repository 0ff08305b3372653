"""The hash skips a partial last block."""

from sketch_parts import hbsh, sound_hash

KEY_BYTES, TWEAK_BYTES, MIN_BYTES, STEP_BYTES = 32, 0, 32, 1


def hash_whole_blocks(key, tweak, body):
    return sound_hash(key, len(body).to_bytes(4), body[: len(body) // 16 * 16])


encrypt, decrypt = hbsh(hash_in=hash_whole_blocks)
