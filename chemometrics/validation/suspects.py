"""Calibration samples that deserve a second look. They are listed, never dropped."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.validation.screening import MAD_TO_SD

FAR_RESIDUAL = 4.0  # robust SDs


@dataclass(frozen=True)
class Suspects:
    """One entry a sample. A measure above 1 makes it suspect."""

    spectral: Floats
    residual: Floats  # signed
    duplicate_of: Indices  # the first sample with the very same spectrum, or −1


def find_suspects(
    spectral: Floats, spectra: Floats, residuals: Floats, usual: Floats | None = None
) -> Suspects:
    """`spectral` is the screen's measure. A large residual often means a wrong reference.

    What is large is judged from the `usual` residuals, which by default are these.
    """
    usual = residuals if usual is None else usual
    centred, scatter = residuals - np.median(usual), np.median(abs(usual - np.median(usual)))
    first: dict[bytes, int] = {}
    twins = np.array([first.setdefault(one.tobytes(), row) for row, one in enumerate(spectra)])
    return Suspects(
        spectral,
        centred / (FAR_RESIDUAL * MAD_TO_SD * scatter or np.inf),
        np.where(twins == np.arange(len(twins)), -1, twins),
    )
