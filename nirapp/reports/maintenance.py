"""Plots and documents about keeping a calibration right."""

from chemometrics.plots import Plot
from chemometrics.transfer import NONE
from nirapp.messages import render, tr
from nirapp.records.times import now
from nirapp.reports.colours import LIGHT
from nirapp.reports.document import Document
from nirapp.reports.figures import agreement_plot, residual_plot
from nirapp.reports.wording import figure, method_text, moment, outcome_text, with_unit
from nirapp.tasks.maintain.adjust import Adjustment
from nirapp.tasks.maintain.validate import Validation


def validation_plots(validation: Validation) -> list[Plot]:
    points, target = ("", validation.reference, validation.predicted), validation.calibration.target
    return [agreement_plot(target, points), residual_plot(target, points)]


def validation_table(validation: Validation) -> tuple[list[str], list[list[str]]]:
    names = {
        "bias": tr("Bias, on lot means") if validation.by_lot else tr("Bias"),
        "sep": "SEP",
        "slope": tr("Slope {slope}, as t").format(slope=figure(validation.slope)),
        "tolerance": tr("RMSEP, against your tolerance"),
    }
    rows = [
        [names[name], figure(test.value), figure(test.limit), outcome_text(test.passed)]
        for name, test in validation.tests.items()
    ]
    return [tr("Criterion"), tr("Value"), tr("Limit"), tr("Result")], rows


def validation_counts(validation: Validation) -> str:
    facts = validation.facts
    return tr(
        "{n} samples, {n_rejected} of them rejected. Left out: {n_identical} identical to "
        "calibration samples, {n_skipped} without a reference value, {n_unevaluable} unusable."
    ).format(**facts)


def validation_figures(validation: Validation) -> str:
    return " · ".join(
        f"{name.upper()} {figure(validation.facts[name])}"
        for name in ("rmsep", "sel", "rpd", "rpiq", "rer")
    )


def validation_document(validation: Validation) -> Document:
    calibration = validation.calibration
    document = Document(
        tr("Validation of {name}").format(name=calibration.name), simulated=validation.simulated
    )
    document.callout(
        outcome_text(validation.passed), LIGHT.good if validation.passed else LIGHT.bad
    )
    document.paragraph(render(validation.next_step))
    document.facts(
        [
            (tr("Issued"), moment(now())),
            (tr("Data"), validation.source),
            (tr("Samples"), validation_counts(validation)),
            (tr("Property"), with_unit(calibration.target)),
            (tr("Reference method"), method_text(calibration.target)),
            (tr("Calibration version"), calibration.id),
            (tr("Checksum"), calibration.checksum),
        ]
    )
    document.heading(tr("Tests"))
    document.table(*validation_table(validation))
    document.paragraph(validation_figures(validation))
    document.paragraph(
        tr(
            "The tests follow the outline of ISO 12099, at the 95 % level. No conformity is "
            "claimed."
        )
    )
    document.plots(validation_plots(validation))
    return document


def adjustment_plot(adjustment: Adjustment) -> Plot:
    methods = ((tr("Before"), NONE), (tr("After, cross-validated"), adjustment.method))
    sets = [
        (name, adjustment.reference, adjustment.predictions[method]) for name, method in methods
    ]
    return agreement_plot(adjustment.calibration.target, *sets)
