"""Which parts of the wanted range still lack oven values."""

import math

import numpy as np

from chemometrics.arrays import Floats
from nirapp.records.rows import ReferenceValue
from nirapp.records.session import Session
from nirapp.records.subsets import used_references
from nirapp.tasks.oven.worklist import PROPERTY

WANTED_PER_BIN = 10


def finished_values(session: Session) -> Floats:
    values = session[ReferenceValue].where(excluded="", property=PROPERTY)
    places = values.positions(used_references(session))
    found = values["value"][places[places >= 0]]
    return np.asarray(found[np.isfinite(found)])


def coverage(values: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """Return bin edges 2 % apart over the wanted range and any values beyond, and the counts."""
    low, high = min([low, *values]), max([high, *values])
    edges = 2.0 * np.arange(math.floor(low / 2), math.ceil(high / 2) + 1)
    return edges, np.histogram(values, edges)[0].astype(float)


def lacking(edges: Floats, counts: Floats, low: float, high: float) -> list[tuple[float, float]]:
    """Return the stretches of the wanted range that have too few values."""
    is_thin = (counts < WANTED_PER_BIN) & (edges[1:] > low) & (edges[:-1] < high)
    changes = edges[np.flatnonzero(np.diff(is_thin, prepend=False, append=False))].tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))
