"""What a report adds for a calibration on named columns or photographs."""

import numpy as np

from chemometrics.companions.descriptive import describe_values
from chemometrics.plots import Plot, Series
from chemometrics.validation.figures import correlation, r_squared
from nirapp.messages import tr
from nirapp.records.calibration import Calibration
from nirapp.reports.wording import ABSENT, figure
from nirapp.tasks.companions.agreement import agreement_figures


def _nrmse_grade(nrmse: float) -> str:
    grades = ((0.1, tr("very good")), (0.2, tr("good")), (0.3, tr("fair")))
    return next((text for ceiling, text in grades if nrmse < ceiling), tr("poor"))


def agreement_facts(calibration: Calibration) -> list[tuple[str, str]]:
    figures, samples = agreement_figures(calibration), calibration.samples
    linear = (
        f"RMSECV {figure(figures['linear_rmsecv'], 4)}, RMSEP {figure(figures['linear_rmsep'], 4)}"
    )
    indices = (r_squared(*samples.judged), figures["willmott_d"], figures["confidence_c"])
    nrmse, spread = figures["nrmse"], describe_values(samples.reference)
    return [
        (tr("Plain linear regression"), linear),
        ("R², d, c", ", ".join(map(figure, indices))),
        ("nRMSE", f"{nrmse:.1%} ({_nrmse_grade(nrmse)})" if nrmse else ABSENT),
        (
            tr("Reference values"),
            ", ".join(f"{name} {value:.4g}" for name, value in spread.items()),
        ),
    ]


def correlation_plot(calibration: Calibration) -> Plot:
    samples = calibration.samples
    reference, variables = samples.reference[samples.own], samples.spectra[samples.own].T
    r = np.array([correlation(values, reference) or 0.0 for values in variables])
    bars = Series("bars", calibration.inputs.axis, r)
    return Plot(tr("Correlation with the reference"), tr("Variable"), "r", (bars,))
