"""The tweak is XORed into the first block before hashing, so a difference in both cancels."""

from sketch_parts import hbsh, sound_hash, xor

KEY_BYTES, TWEAK_BYTES, MIN_BYTES, STEP_BYTES = 32, 16, 32, 1

encrypt, decrypt = hbsh(
    hash_in=lambda key, tweak, body: sound_hash(key, b"", xor(tweak, body[:16]) + body[16:])
)
