"""The identities of rows, sessions and calibrations."""

import os

import numpy as np

from chemometrics.arrays import Texts


def new_ids(count: int) -> Texts:
    """Return random (version 4) UUIDs as 32 hex digits."""
    digits = os.urandom(16 * count).hex()
    parts = (digits[start : start + 32] for start in range(0, 32 * count, 32))
    return np.array([f"{part[:12]}4{part[13:16]}a{part[17:]}" for part in parts], dtype=object)


def new_id() -> str:
    return str(new_ids(1)[0])
