"""What every spectrometer offers, the facts it reports, and how it fails."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class InstrumentError(Exception):
    """A fault, as a stable code, a translatable template and its values."""

    def __init__(self, code: str, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.code, self.template, self.values = code, template, values


class SettingsError(InstrumentError):
    """The settings asked for are not ones the instrument can take."""


class Interrupted(Exception):
    """Another thread called `interrupt` during a request."""


@dataclass(frozen=True)
class DeviceInfo:
    """Facts read once, on opening."""

    model: str
    serial: str
    backend: str
    wavelengths: Floats
    max_counts: float
    min_integration_ms: int
    max_integration_ms: int
    nonlinearity: tuple[float, ...] = ()  # constant term first; empty for no correction
    nonlinearity_refused: bool = False  # the device stores a polynomial, but an unusable one
    cooler_set_point: float | None = None
    simulated: bool = False

    @property
    def saturation_counts(self) -> float:
        """Scaling by the stored saturation level can leave a full pixel just under the maximum."""
        return 0.98 * self.max_counts


class Spectrometer(Protocol):
    """One thread makes the requests; only `interrupt` may be called from another."""

    @property
    def info(self) -> DeviceInfo: ...

    def set_integration_ms(self, milliseconds: int) -> None: ...

    def scans(self, count: int) -> Iterator[Floats]:
        """Yield `count` raw scans, back to back."""

    def temperature(self) -> float | None:
        """Return the detector's temperature in °C, or None if it has no sensor."""

    def interrupt(self) -> None:
        """Make the request under way, and all later ones, raise `Interrupted` at once."""

    def close(self) -> None: ...
