"""A calibration's report, for an auditor or a methods section."""

import math
from pathlib import Path

import numpy as np

from chemometrics.plots import CHOSEN, Plot
from chemometrics.steps import parse_recipe
from nirapp.messages import clipped, render, short_list, tr
from nirapp.records.calibration import Calibration, InputKind, Role
from nirapp.records.facts import Facts
from nirapp.reports.calibration_plots import ROLES, error_plots, model_diagnostics
from nirapp.reports.companions import agreement_facts
from nirapp.reports.document import Document
from nirapp.reports.figures import histogram
from nirapp.reports.glossary import explanation
from nirapp.reports.wording import (
    ABSENT,
    figure,
    method_text,
    moment,
    share_text,
    split_text,
    with_error,
    with_unit,
)
from nirapp.tasks.calibrate.merit import figures_of_merit
from nirapp.tasks.calibrate.suspects import stored_suspects
from nirapp.tasks.calibrate.trust import findings, overall_grade

MAX_LISTED_WAVELENGTHS = 150


def grade_text(calibration: Calibration) -> str:
    grade = overall_grade(calibration)
    return f"{tr(grade.word)}. {render(grade.why)}" if grade.why else tr(grade.word)


def _test_facts(calibration: Calibration) -> list[tuple[str, str]]:
    samples, predictor = calibration.samples, calibration.predictor
    if not (test := samples.role == Role.TEST).any():
        return []
    errors = (samples.predicted - samples.reference)[test]
    half_widths = predictor.half_widths(samples.spectra[test], samples.predicted[test])
    inside = int(np.sum(abs(errors) <= half_widths))
    facts = [(tr("Test samples within it"), share_text(inside, len(errors)))]
    if (unlike := predictor.assess(samples.spectra[test]).distance > 1).any():
        text = tr("{samples}. The figures above include them.")
        facts.append(
            (
                tr("Test samples rejected"),
                text.format(samples=short_list(samples.sample[test][unlike], 30)),
            )
        )
    if calibration.facts.split in ("lots", "days"):
        facts.append(
            (tr("Held out for the test"), short_list(dict.fromkeys(samples.lot[test]), 30))
        )
    return facts


def list_wavelengths(document: Document, plot: Plot, owner: str = "") -> None:
    """List the points of a selector's plot, if it has one series of them or one for each view."""
    marks = [series for series in plot.series if series.style == "points"]
    total = sum(len(series.x) for series in marks)
    document.heading(": ".join(filter(None, (owner, f"{tr(plot.title)} ({total})"))))
    for series in marks:
        places = short_list((f"{place:.1f}" for place in series.x), MAX_LISTED_WAVELENGTHS)
        document.paragraph(f"{tr(series.label)}: {places}" if len(marks) > 1 else places)


def _hashes(facts: Facts) -> tuple[str, str]:
    if not facts.files:
        return tr("SHA-256 of the numbers modelled"), facts.data_sha256
    lines = [f"{clipped(name, 60)}\n{digest}" for name, digest in facts.files]
    if others := facts.file_count - len(lines):
        lines.append(tr("and {count} more files").format(count=others))
    return tr("SHA-256 of each file"), "\n".join(lines)


def _figures(document: Document, calibration: Calibration) -> None:
    figures = figures_of_merit(calibration)
    facts = calibration.facts
    predictor = calibration.predictor
    document.heading(tr("Figures of merit"))
    for finding in findings(calibration):
        document.paragraph(render(finding))
    terms = ("RMSECV", "RMSEP", "Rp", "Bias", "SEP", "RPD", "RMSEC", "Rc")
    unit = calibration.target.unit
    rows = []
    for term in terms:
        if (value := figures[term.lower()]) is not None:
            own_unit = "" if term in ("Rc", "Rp", "RPD") else unit
            rows.append([tr(term), f"{figure(value, 4)} {own_unit}", explanation(term)])
    document.table([tr("Figure"), tr("Value"), tr("Meaning")], rows)
    low, high = (with_error(end, predictor.half_width) for end in (predictor.low, predictor.high))
    document.facts(
        [
            (tr("Grade"), grade_text(calibration)),
            (tr("Valid range"), f"{low} – {high} {unit}"),
            (
                tr("95 % interval"),
                tr("typically ± {width} {unit}").format(
                    width=figure(predictor.half_width), unit=unit
                ),
            ),
            *_test_facts(calibration),
        ]
    )
    if facts.baseline:
        document.facts(agreement_facts(calibration))
    if len(facts.compared) > 1:
        text = tr("The recipe was chosen from {recipes}, so its RMSECV was used to choose.")
        document.paragraph(text.format(recipes=", ".join(facts.compared)))
    if facts.tests_seen > 1:
        document.paragraph(
            tr("Several recipes' test scores were seen before choosing, so RMSEP flatters.")
        )
    if facts.split in ("spxy", "kennard-stone"):
        document.paragraph(
            tr(
                "This split picks test samples from inside the calibration's cloud, so RMSEP "
                "flatters."
            )
        )


def _provenance(document: Document, calibration: Calibration) -> None:
    request, inputs, facts = calibration.request, calibration.inputs, calibration.facts
    own, tested = (int(np.sum(calibration.samples.role == role)) for role in ROLES)
    acquisition = (inputs.integration_ms, inputs.scans, inputs.boxcar)
    settings = tr("{0} ms, {1} scans, boxcar {2}").format(
        *(ABSENT if math.isnan(value) else f"{value:g}" for value in acquisition)
    )
    files = [Path(name).name for name in (*request.data, request.references) if name]
    steps = [f"{step}: {tr(step.kind.summary)}" for step in parse_recipe(request.recipe)]
    axis = f"{inputs.axis.size}: {inputs.axis[0]:g} – {inputs.axis[-1]:g} {inputs.axis_unit}"
    skipped = ": ".join(filter(None, (str(facts.skipped), facts.skipped_ids)))
    document.heading(tr("Data and method"))
    conditions = "".join(f"; {condition}" for condition in request.where)
    folds = calibration.samples.fold.max() + 1
    rows = [
        (tr("Data"), short_list(files or [facts.source], 12) + conditions),
        _hashes(facts),
        (tr("Property"), with_unit(calibration.target)),
        (tr("Reference method"), method_text(calibration.target)),
        (tr("Instrument"), clipped(inputs.instrument, 300)),
        (tr("Settings"), "" if np.isnan(acquisition).all() else settings),
        (tr("Wavelengths"), f"{axis} ({tr(inputs.quantity)})")
        if inputs.kind == InputKind.SPECTRA
        else (tr("Predictors"), ", ".join(inputs.names)),
        (tr("Split"), split_text(facts.split, facts.folds_by, own, tested, folds)),
        (tr("Without a reference value"), skipped if facts.skipped else ""),
        (tr("Recipe"), "\n".join([request.recipe, *steps])),
        (tr("Components"), str(facts.components or "")),
        (tr("Seed"), str(request.seed)),
        (tr("Software"), f"nirapp {calibration.software}, {moment(calibration.created)}"),
        (tr("Calibration version"), calibration.id),
        (tr("Checksum"), calibration.checksum),
        (tr("Notes"), request.notes),
    ]
    document.facts((name, text) for name, text in rows if text)


def _sample_list(document: Document, title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        document.heading(f"{title} ({len(rows)})")
        document.table([tr("Sample"), tr("Reason")], rows)


def calibration_document(calibration: Calibration, path: Path) -> Document:
    title = tr("Calibration report: {name}").format(name=calibration.name)
    document = Document(title, simulated=calibration.simulated)
    samples = calibration.samples
    _provenance(document, calibration)
    _figures(document, calibration)
    left_out = samples.role == Role.EXCLUDED
    excluded = list(zip(samples.sample[left_out], samples.reason[left_out], strict=True))
    _sample_list(document, tr("Excluded by the user"), excluded)
    for title, role in (
        (tr("Suspect in the calibration set, and kept"), Role.CALIBRATION),
        (tr("Suspect in the test set, and kept"), Role.TEST),
    ):
        members = set(samples.sample[samples.role == role])
        found = (one for one in stored_suspects(calibration) if one[0] in members)
        _sample_list(document, title, [(sample, render(reason)) for sample, reason in found])
    if calibration.request.data:
        document.heading(tr("To build it again"))
        document.paragraph(calibration.request.command_line(path.name))
    document.heading(tr("Plots"), new_page=True)
    drawn = model_diagnostics(calibration)
    spread = histogram(samples.reference[samples.own])
    references = Plot(
        tr("Reference values"), with_unit(calibration.target), tr("Samples"), (spread,)
    )
    document.diagnostics([*error_plots(calibration), references, *drawn])
    chosen = [plot for plot in drawn if isinstance(plot, Plot) and plot.title == CHOSEN]
    if chosen and calibration.inputs.kind == InputKind.SPECTRA:
        list_wavelengths(document, chosen[-1])
    return document
