"""HBSH over random functions."""

from sketch_parts import hbsh

KEY_BYTES, TWEAK_BYTES, MIN_BYTES, STEP_BYTES = 32, 16, 32, 1

encrypt, decrypt = hbsh()
