"""The report of `nirapp study`."""

import re
from dataclasses import replace

import numpy as np

from chemometrics import make_recipe
from chemometrics.plots import Plot, Series, starred
from nirapp.messages import tr
from nirapp.reports.document import Document
from nirapp.reports.figures import agreement_plot, spectra_plot
from nirapp.reports.wording import figure, split_text, with_unit
from nirapp.tasks.calibrate.study import HIDDEN_SIZES, PRETREATMENTS, REPEATS, Study, Trial, by_size

HEADINGS = ("RMSEC", "Rc", "RMSECV", "RMSEP", "Rp", "RPD")


def _table(document: Document, title: str, trials: list[Trial], whole: bool = False) -> None:
    best = min(trials, key=lambda trial: trial.rmsecv)
    document.heading(title)
    rows = [
        [
            starred(t.recipe if whole else re.sub(r"\(.*\)", "", t.recipe), t is best),
            *(figure(value, 4) for value in t.figures.values()),
        ]
        for t in trials
    ]
    document.table([tr("Recipe"), *HEADINGS], rows)


def _hidden_sizes(document: Document, study: Study) -> None:
    sizes = np.array(HIDDEN_SIZES, dtype=float)
    errors = by_size(study.hidden_sizes)
    document.heading(tr("Hidden size"))
    rows = [
        [size, *(figure(value, 4) for value in (*repeats, repeats.mean()))]
        for size, repeats in zip(HIDDEN_SIZES, errors, strict=True)
    ]
    repeats = [f"RMSECV {number + 1}" for number in range(REPEATS)]
    document.table([tr("Hidden neurons"), *repeats, tr("Mean")], rows)
    series = (
        Series("line", sizes, errors.mean(axis=1), tr("Mean")),
        Series("points", sizes.repeat(REPEATS), errors.ravel(), tr("Repeats")),
    )
    document.plots(
        [Plot(tr("Error against hidden size"), tr("Hidden neurons"), "RMSECV", series)], 1, 200
    )


def _pretreated(study: Study) -> list[Plot]:
    samples, plots = study.prepared.samples, []
    spectra = samples.values[study.split.calibration]
    for name in PRETREATMENTS:
        treated = make_recipe(f"{name}+pls")[0].fit_transform(spectra) if name else spectra
        title = tr("Pretreated spectra: {name}").format(name=name or tr("none"))
        plots.append(spectra_plot(title, samples.axis, samples.axis_unit, treated, tr("Signal")))
    return plots


def study_document(study: Study) -> Document:
    prepared, split, best = study.prepared, study.split, study.best
    title = tr("Comparison of methods: {target}").format(target=with_unit(prepared.target))
    document = Document(title, simulated=prepared.samples.simulated)
    counts = int(split.calibration.sum()), int(split.test.sum()), int(split.folds.max()) + 1
    document.facts(
        [
            (tr("Data"), prepared.samples.source),
            (tr("Split"), split_text(split.method, split.folds_by, *counts)),
            (tr("Lowest RMSECV"), best.recipe),
        ]
    )
    document.paragraph(
        tr(
            "★ marks the lowest RMSECV of a table. RMSECV repeats every step inside each fold, but "
            "it was used to choose, so the winner's flatters. The test samples (RMSEP, Rp, RPD) "
            "took no part in any choice."
        )
    )
    _table(document, tr("Activations"), study.activations, whole=True)
    _hidden_sizes(document, study)
    _table(document, tr("Pretreatments and models"), study.models)
    document.paragraph(
        tr("From here on, the networks are as in {recipe}.").format(recipe=study.network)
    )
    document.plots(_pretreated(study))
    _table(document, tr("Selectors"), study.selectors)
    plots = [
        replace(plot, title=f"{name}: {tr(plot.title)}")
        for name, trial in zip(("si-PLS", "GA-PLS", "SPA"), study.selectors, strict=False)
        for plot in trial.trained.plots
        if isinstance(plot, Plot) and (name == "SPA" or plot is not trial.trained.plots[-2])
    ]
    sets = ((tr("Calibration set"), split.calibration), (tr("Test"), split.test))
    points = [(name, prepared.reference[rows], best.predicted[rows]) for name, rows in sets]
    document.plots([*plots, agreement_plot(prepared.target, *points)])
    return document
