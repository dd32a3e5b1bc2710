"""Plots and documents about keeping a calibration right."""

from chemometrics.plots import Plot, Series, starred
from chemometrics.transfer import NONE
from chemometrics.validation.acceptance import slope_test
from nirapp.messages import render, tr
from nirapp.records.calibration import Calibration
from nirapp.records.times import now
from nirapp.reports.colours import LIGHT
from nirapp.reports.document import Document
from nirapp.reports.figures import agreement_plot, axis_label, residual_plot, shown_rows
from nirapp.reports.wording import (
    figure,
    method_text,
    moment,
    outcome_text,
    quantity_text,
    with_unit,
)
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
        "outside": tr("Share outside the 95 % interval"),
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


def adjustment_methods() -> dict[str, str]:
    return {
        "auto": tr("Pick the best"),
        "none": tr("No adjustment"),
        "bias": tr("Bias"),
        "slope": tr("Slope and bias"),
        "pds": tr("Standardise the spectra (PDS)"),
        "refit": tr("Refit with the new samples"),
    }


def adjustment_name(method: str) -> str:
    return " + ".join(adjustment_methods()[one] for one in method.split("+"))


def adjustment_table(adjustment: Adjustment) -> tuple[list[str], list[list[str]]]:
    """Return each method's figures on the new samples, out of fold."""
    reference, rows = adjustment.reference, []
    for method, predicted in adjustment.predictions.items():
        errors, (slope, _) = predicted - reference, slope_test(predicted, reference)
        figures = (adjustment.errors[method], errors.mean(), slope, errors.std(ddof=1))
        rows.append(
            [starred(adjustment_name(method), method == adjustment.method), *map(figure, figures)]
        )
    return [tr("Method"), "RMSECV", tr("Bias"), tr("Slope"), "SEP"], rows


def difference_plot(adjustment: Adjustment) -> Plot:
    inputs, (before, after, pairs) = adjustment.parent.inputs, adjustment.differences
    series = [Series("line", inputs.axis, before[shown_rows(len(before))], tr("Before"))]
    if after is not None:
        series.append(Series("line", inputs.axis, after[shown_rows(pairs)], tr("After, as fitted")))
    title = tr("The same samples, new less old") if pairs else tr("The mean spectrum, new less old")
    return Plot(title, axis_label(inputs.axis_unit), quantity_text(inputs.quantity), tuple(series))


def adjustment_document(adjustment: Adjustment, saved: Calibration) -> Document:
    parent, made = adjustment.parent, saved.facts.adjustment
    title = tr("Transfer report: {name}").format(name=saved.name)
    document = Document(title, simulated=saved.simulated)
    document.paragraph(render(adjustment.summary))
    instruments = (one.inputs.instrument or tr("not stated") for one in (parent, saved))
    document.facts(
        [
            (tr("Property"), with_unit(saved.target)),
            (tr("Data"), made.source if made else ""),
            (tr("Samples"), len(adjustment.reference)),
            (tr("Measured on both instruments"), adjustment.differences.pairs),
            (tr("Instrument"), " → ".join(instruments)),
            (tr("Made from"), f"{parent.name} ({parent.id})"),
            (tr("Calibration version"), saved.id),
            (tr("Checksum"), saved.checksum),
        ]
    )
    document.heading(tr("Adjustments tried"))
    document.table(*adjustment_table(adjustment))
    document.paragraph(
        tr(
            "Each sample was predicted by an adjustment made without it. The slope is of reference "
            "against predicted, and the bias is predicted minus reference."
        )
    )
    document.plots([adjustment_plot(adjustment), difference_plot(adjustment)], height=280)
    return document
