"""Plot-ready data. Steps describe what they did; the screen and reports draw it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from chemometrics.arrays import Floats, Texts
from chemometrics.inference.stored import Stored
from chemometrics.translatable import N_


@dataclass(frozen=True, eq=False, repr=False)
class Series(Stored, kind="series"):
    """For a line, `y` may hold one curve a row. Bands shade from each `x` to its `y`."""

    style: Literal["line", "points", "bars", "guide", "bands"]
    x: Floats
    y: Floats
    label: str = ""
    colour: str = ""  # by default, the next of the theme's


@dataclass(frozen=True, eq=False, repr=False)
class Plot(Stored, kind="plot"):
    """Texts are English, and are translated when drawn."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]


ROW = N_("Row")  # a listing's first heading, if its cells count the training rows from 0
WAVELENGTH = N_("Wavelength (nm)")
TIME = N_("Time")  # an axis in seconds since 1970, which is labelled with dates


@dataclass(frozen=True, eq=False, repr=False)
class Listing(Stored, kind="listing"):
    """A small table, for what a plot would not show."""

    title: str
    headings: Texts
    cells: Texts  # row after row

    @classmethod
    def of(cls, title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> "Listing":
        cells = [cell for row in rows for cell in row]
        return cls(title, np.array(headings, dtype=object), np.array(cells, dtype=object))

    @property
    def rows(self) -> list[list[str]]:
        return list(self.cells.reshape(-1, len(self.headings)).tolist())


Diagnostic = Plot | Listing


def starred(text: str, is_chosen: bool) -> str:
    """Mark the chosen row of a table."""
    return f"{text} ★" if is_chosen else text
