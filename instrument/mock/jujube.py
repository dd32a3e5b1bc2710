"""Dried jujubes as light sees them: absorption bands in a Kubelka–Munk scatterer."""

from dataclasses import dataclass

import numpy as np

from instrument.spectrometer import Floats

# Centre in nm, width in nm, and strength.
WATER_BANDS = ((970, 38, 0.035), (1195, 50, 0.08), (1450, 62, 2.2), (1790, 90, 0.5),
               (1935, 58, 7.5), (2560, 190, 7.0))  # fmt: skip
SUGAR_BANDS = ((1000, 45, 0.01), (1205, 36, 0.05), (1490, 55, 0.30), (1585, 70, 0.32),
               (1760, 65, 0.20), (2095, 72, 1.10), (2275, 40, 0.85), (2470, 85, 1.2))  # fmt: skip
FIBRE_BANDS = ((1215, 28, 0.04), (1365, 22, 0.06), (1725, 25, 0.20), (2180, 45, 0.35),
               (2335, 36, 0.70))  # fmt: skip

TYPICAL_MOISTURE = 25.0  # %, wet basis
OVEN_ERROR = 0.35  # SD of the reference method, % moisture
SUGAR_ERROR = 0.6  # the same, % sugar


def _absorption(
    nm: Floats, bands: tuple[tuple[int, int, float], ...], shift_nm: float = 0.0
) -> Floats:
    centre, width, strength = np.array(bands).T
    return np.asarray(np.exp(-0.5 * ((nm[:, None] - centre - shift_nm) / width) ** 2) @ strength)


def water_bands(nm: Floats) -> Floats:
    """Return what a film of water absorbs, as a share of its strongest band."""
    absorption = _absorption(nm, WATER_BANDS)
    return np.asarray(absorption / _absorption(np.array([1935.0]), WATER_BANDS))


@dataclass(frozen=True)
class Jujube:
    """One simulated fruit."""

    moisture: float  # the truth, for the whole fruit
    oven_moisture: float  # what an oven would report
    skin_moisture: float  # what the light reaches
    sugar_share: float  # of the dry matter
    scatter: float
    scatter_slope: float
    browning: float
    temperature: float

    @property
    def sugar(self) -> float:
        """The truth, in % of the whole fruit."""
        return self.sugar_share * (100 - self.moisture)

    def reflectance(self, nm: Floats, rng: "np.random.Generator") -> Floats:
        """Return the reflectance of one spot, chosen at random on the wrinkled surface."""
        moisture = self.skin_moisture + rng.normal(0, 0.6)
        water = moisture / 100
        # Bound water absorbs at longer wavelengths than free water, and cold than warm.
        shift_nm = 14 * np.exp(-moisture / 18) - 0.25 * (self.temperature - 22)
        absorption = (
            water * _absorption(nm, WATER_BANDS, shift_nm)
            + (1 - water) * self.sugar_share * _absorption(nm, SUGAR_BANDS)
            + (1 - water) * (1 - self.sugar_share) * _absorption(nm, FIBRE_BANDS)
            + self.browning * np.exp(-(nm - 850) / 220)
            + 0.02
        )
        # Water fills the air spaces that scatter.
        scatter = self.scatter * rng.lognormal(0, 0.06) * (1.5 - 2 * water)
        slope = self.scatter_slope + rng.normal(0, 0.04)
        ratio = absorption / (scatter * (nm / 1400) ** -slope)
        diffuse = 1 + ratio - np.sqrt(ratio**2 + 2 * ratio)
        gloss = rng.uniform(0.015, 0.03)
        return np.asarray(0.85 * rng.lognormal(0, 0.06) * (diffuse + gloss))


class Orchard:
    """An endless, seeded supply of fruit. Those of one lot resemble each other."""

    def __init__(self, seed: int | None = None) -> None:
        self._rng = np.random.default_rng(seed)
        self.next_lot()

    def next_lot(self) -> None:
        self._lot = self._rng.normal(size=7)

    def pick(self) -> Jujube:
        rng = self._rng
        # Each trait's SD between lots, then between the fruit of a lot.
        between = np.array([1.5, 0.15, 0.015, 0.07, 0.06, 0.15, 1.5])
        within = np.array([2.7, 0.52, 0.030, 0.10, 0.08, 0.25, 0.7])
        wetness, skin, sugar, scatter, slope, browning, warmth = (
            between * self._lot + within * rng.normal(size=7)
        )
        moisture = float(np.clip(TYPICAL_MOISTURE + wetness, 10, 45))
        return Jujube(
            moisture=moisture,
            oven_moisture=moisture + rng.normal(0, OVEN_ERROR),
            skin_moisture=moisture + skin,
            sugar_share=0.75 + sugar,
            scatter=1.1 * np.exp(scatter),
            scatter_slope=0.8 + slope,
            browning=0.06 * np.exp(browning),
            temperature=22 + warmth,
        )
