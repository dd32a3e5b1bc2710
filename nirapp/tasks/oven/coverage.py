"""Which parts of the wanted range still lack oven values."""

import math
from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats
from nirapp.messages import InputError
from nirapp.tasks.workspace import Preferences

WANTED_PER_BIN = 10
BIN_WIDTH = 2.0  # % moisture


@dataclass(frozen=True)
class WantedRange:
    """The moistures, in %, that the collection is to cover."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not 0 <= self.low < self.high <= 100:
            raise InputError("bad_range", "The range must rise, between 0 and 100 %.")

    @classmethod
    def of(cls, preferences: Preferences) -> "WantedRange":
        return cls(preferences.wanted_low, preferences.wanted_high)

    def is_far_from(self, value: float) -> bool:
        """Return whether a value is so far off that a weight may have been mistyped."""
        return abs(value - (self.low + self.high) / 2) > self.high - self.low

    def histogram(self, values: Floats) -> tuple[Floats, Floats]:
        """Return bin edges over this range and any values beyond, and the counts."""
        low, high = min([self.low, *values]), max([self.high, *values])
        edges = BIN_WIDTH * np.arange(math.floor(low / BIN_WIDTH), math.ceil(high / BIN_WIDTH) + 1)
        return edges, np.histogram(values, edges)[0].astype(float)

    def lacking(self, values: Floats) -> list[tuple[float, float]]:
        """Return the stretches of this range that have too few values."""
        edges, counts = self.histogram(values)
        is_thin = (counts < WANTED_PER_BIN) & (edges[1:] > self.low) & (edges[:-1] < self.high)
        changes = edges[np.flatnonzero(np.diff(is_thin, prepend=False, append=False))].tolist()
        return list(zip(changes[::2], changes[1::2], strict=True))
