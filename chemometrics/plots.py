"""Plot-ready data. Steps describe what they did; the screen and reports draw it."""

from dataclasses import dataclass
from typing import Literal

from chemometrics.arrays import Floats
from chemometrics.inference.stored import Stored


@dataclass(frozen=True)
class Series(Stored, kind="series"):
    """For a line, `y` may hold one curve a row. Bands shade from each `x` to its `y`."""

    style: Literal["line", "points", "bars", "guide", "bands"]
    x: Floats
    y: Floats
    label: str = ""


@dataclass(frozen=True)
class Plot(Stored, kind="plot"):
    """Texts are English, and are translated when drawn."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]


WAVELENGTH = "Wavelength (nm)"
