"""A calibration's plots, for the wizard and the report."""

from dataclasses import replace

import numpy as np

from chemometrics.plots import WAVELENGTH, Diagnostic, Plot, Series
from nirapp.messages import tr
from nirapp.records.calibration import Calibration, InputKind, Role
from nirapp.records.targets import MOISTURE
from nirapp.reports.companions import correlation_plot
from nirapp.reports.figures import agreement_plot, axis_label, residual_plot
from nirapp.reports.wording import figure, quantity_text
from nirapp.tasks.calibrate.merit import figures_of_merit

WATER_BANDS_NM = np.array([[950.0, 990], [1160, 1210], [1410, 1480], [1900, 1970]])
ROLES = (Role.CALIBRATION, Role.TEST)  # in the order of the plots' series


def _on_its_axis(item: Diagnostic, calibration: Calibration) -> Diagnostic:
    if not (isinstance(item, Plot) and item.x_label == WAVELENGTH):
        return item
    axis, unit = calibration.inputs.axis, calibration.inputs.axis_unit
    if unit != "nm":
        return replace(item, x_label=axis_label(unit))
    if calibration.target.key() != MOISTURE or any(one.style == "bands" for one in item.series):
        return item
    bands = WATER_BANDS_NM[(WATER_BANDS_NM[:, 1] > axis[0]) & (WATER_BANDS_NM[:, 0] < axis[-1])]
    return replace(
        item, series=(*item.series, Series("bands", bands[:, 0], bands[:, 1], tr("Water bands")))
    )


def _sensitivity_plot(calibration: Calibration) -> Plot:
    inputs, slopes = calibration.inputs, calibration.sensitivity
    mean = calibration.samples.typical.mean(axis=0)
    behind = np.interp(mean, (mean.min(), mean.max()), (slopes.min(), slopes.max()))
    series = (
        Series("guide", inputs.axis, behind, tr("Mean spectrum, rescaled")),
        Series("line", inputs.axis, slopes),
    )
    per = f"{calibration.target.unit or 1} / {quantity_text(inputs.quantity)}"
    return Plot(tr("Sensitivity"), WAVELENGTH, per, series)


def _statistics(calibration: Calibration) -> str:
    figures = figures_of_merit(calibration)
    lines = [f"RMSECV {figure(figures['rmsecv'])}, R² {figure(figures['r2_cv'])}"]
    if figures["n_test"]:
        lines.append(f"RMSEP {figure(figures['rmsep'])}, Rp {figure(figures['rp'])}")
    return "; ".join([calibration.request.recipe, *lines])


def error_plots(calibration: Calibration) -> tuple[Plot, Plot]:
    """Return the predictions against the reference values, and the residuals."""
    samples = calibration.samples
    own, test = (samples.role == role for role in ROLES)
    sets = (
        (tr("Cross-validated"), samples.reference[own], samples.cross_validated[own]),
        (tr("Test"), samples.reference[test], samples.predicted[test]),
    )
    agreement = replace(agreement_plot(calibration.target, *sets), note=_statistics(calibration))
    return agreement, residual_plot(calibration.target, *sets)


def model_diagnostics(calibration: Calibration) -> list[Diagnostic]:
    """Return what the model answers to, and then whatever its steps drew."""
    drawn = [_sensitivity_plot(calibration), *calibration.plots]
    if calibration.inputs.kind != InputKind.SPECTRA:
        drawn = [correlation_plot(calibration), *drawn]
    return [_on_its_axis(item, calibration) for item in drawn]
