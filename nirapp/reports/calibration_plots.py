"""A calibration's plots, for the wizard and the report."""

from dataclasses import replace

import numpy as np

from chemometrics.plots import WAVELENGTH, Diagnostic, Plot, Series
from nirapp.messages import tr
from nirapp.records.calibration import Calibration, InputKind, Role
from nirapp.reports.companions import correlation_plot
from nirapp.reports.figures import agreement_plot, axis_label, residual_plot
from nirapp.reports.wording import quantity_text

WATER_BANDS_NM = np.array([[950.0, 990], [1160, 1210], [1410, 1480], [1900, 1970]])
ROLES = (Role.CALIBRATION, Role.TEST)  # in the order of the plots' series


def _with_water_bands(plot: Plot, calibration: Calibration) -> Plot:
    axis = calibration.inputs.axis
    bands = WATER_BANDS_NM[(WATER_BANDS_NM[:, 1] > axis[0]) & (WATER_BANDS_NM[:, 0] < axis[-1])]
    if calibration.inputs.axis_unit != "nm":
        return replace(plot, x_label=axis_label(calibration.inputs.axis_unit))
    if any(series.style == "bands" for series in plot.series):
        return plot
    return replace(
        plot, series=(*plot.series, Series("bands", bands[:, 0], bands[:, 1], tr("Water bands")))
    )


def _is_spectral(item: Diagnostic) -> bool:
    return isinstance(item, Plot) and item.x_label == WAVELENGTH


def calibration_plots(calibration: Calibration) -> tuple[Plot, Plot, Plot, list[Diagnostic]]:
    """Return agreement, residuals, the wavelengths used, and whatever else the steps drew."""
    samples, inputs = calibration.samples, calibration.inputs
    own, test = (samples.role == role for role in ROLES)
    sets = (
        (tr("Cross-validated"), samples.reference[own], samples.cross_validated[own]),
        (tr("Test"), samples.reference[test], samples.predicted[test]),
    )
    drawn = [
        _with_water_bands(item, calibration)
        if isinstance(item, Plot) and _is_spectral(item)
        else item
        for item in calibration.plots
    ]
    spectral = [number for number, item in enumerate(calibration.plots) if _is_spectral(item)]
    used = drawn.pop(spectral[-1]) if spectral else None
    if inputs.kind != InputKind.SPECTRA:
        used = correlation_plot(calibration)
    if not isinstance(used, Plot):
        mean = Series("line", inputs.axis, samples.spectra[own].mean(axis=0))
        whole = Plot(tr("Mean spectrum"), WAVELENGTH, quantity_text(inputs.quantity), (mean,))
        used = _with_water_bands(whole, calibration)
    return (
        agreement_plot(calibration.target, *sets),
        residual_plot(calibration.target, *sets),
        used,
        drawn,
    )
