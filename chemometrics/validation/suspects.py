"""Calibration samples that deserve a second look. They are listed, never dropped."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.inference.transforms import Transform, apply_all
from chemometrics.validation.screening import chi_squared_limit, held_out_distances

FAR_RESIDUAL = 4.0  # robust SDs
MAD_TO_SD = 1.4826
SUSPECT_SHARE = 0.03  # left out of the limits, so that outliers cannot hide behind each other


@dataclass(frozen=True)
class Suspects:
    """One entry a sample. A measure above 1 makes it suspect."""

    spectral: Floats
    residual: Floats  # signed
    duplicate_of: Indices  # the first sample with the very same spectrum, or −1


def find_suspects(
    steps: tuple[Transform, ...], spectra: Floats, residuals: Floats, folds: Indices
) -> Suspects:
    """`residuals` are out of fold; a large one often means a wrong reference value."""
    ordinary = len(spectra) - int(np.ceil(SUSPECT_SHARE * len(spectra)))
    # Trimming shortens the tail, which the factor of two gives back.
    spectral = np.max(
        [
            distance / (2 * chi_squared_limit(np.sort(distance)[:ordinary]) or np.inf)
            for distance in held_out_distances(apply_all(steps, spectra), folds)[1:]
        ],
        axis=0,
    )
    centred = residuals - np.median(residuals)
    first: dict[bytes, int] = {}
    twins = np.array([first.setdefault(one.tobytes(), row) for row, one in enumerate(spectra)])
    return Suspects(
        spectral,
        centred / (FAR_RESIDUAL * MAD_TO_SD * np.median(abs(centred)) or np.inf),
        np.where(twins == np.arange(len(twins)), -1, twins),
    )
