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
    note: str = ""  # figures, which are shown above it as they are


ROW = N_("Row")  # a listing's first heading, if its cells count the training rows from 0
WAVELENGTH = N_("Wavelength (nm)")
CHOSEN, FITNESS = N_("Chosen wavelengths"), N_("Fitness by generation")  # titles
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


def with_chosen(x: Floats, y: Floats, chosen: int, label: str = "") -> tuple[Series, Series]:
    """Return a curve, and the mark of its chosen point."""
    point = slice(chosen, chosen + 1)
    return Series("line", x, y, label), Series("points", x[point], y[point], N_("Chosen"))


def starred(text: str, is_chosen: bool) -> str:
    """Mark the chosen row of a table."""
    return f"{text} ★" if is_chosen else text
