"""Under half of all keys, the hash ignores the tweak."""

from sketch_parts import hbsh, sound_hash

KEY_BYTES, TWEAK_BYTES, MIN_BYTES, STEP_BYTES = 32, 16, 32, 1

encrypt, decrypt = hbsh(hash_in=lambda key, tweak, body: sound_hash(key, tweak * (key[0] % 2), body))
