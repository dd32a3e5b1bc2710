"""The study's figures, in the paper's order."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSize

from chemometrics.plots import CHOSEN, FITNESS, WAVELENGTH, Plot, Series, with_chosen
from chemometrics.recipes import pretreated
from nirapp.formats.writing import csv_file
from nirapp.messages import tr
from nirapp.reports.figures import agreement_plot, axis_label, spectra_plot
from nirapp.reports.plot_files import plot_image, plot_table, png_bytes, svg_bytes
from nirapp.reports.wording import figure, in_brackets, marked
from nirapp.tasks.calibrate.study import (
    HIDDEN_SIZES,
    PRETREATMENTS,
    SELECTORS,
    Study,
    Tried,
    lowest,
)
from nirapp.tasks.outputs import write_output

MANUSCRIPT_SIZE, MANUSCRIPT_DPI = QSize(576, 400), 600  # 152 mm wide


def form_text(study: Study) -> str:
    return tr("as published") if study.is_published else tr("nirapp's form")


def short_name(recipe: str) -> str:
    return re.sub(r"\(.*?\)", "", recipe)


def _by_hidden_size(study: Study) -> dict[str, Plot]:
    sizes = np.array(HIDDEN_SIZES, dtype=float)

    def curve(name: str) -> Series:
        medians = [np.median(one.values(name.lower())) for one in study.hidden_sizes]
        return Series("line", sizes, np.array(medians), name)

    tested = bool(study.split.test.any())
    repeats = np.array([one.values("rmsecv") for one in study.hidden_sizes])
    errors = (
        Series("points", sizes.repeat(repeats.shape[1]), repeats.ravel(), tr("Repeats"), "#b5b5b5"),
        *with_chosen(sizes, curve("RMSECV").y, lowest(study.hidden_sizes), "RMSECV"),
        *[curve("RMSEP")] * tested,
    )
    unit, neurons = study.prepared.target.unit, tr("Hidden neurons")
    return {
        "hidden-size-correlation": Plot(
            tr("Correlation against hidden size"),
            neurons,
            "r",
            (curve("Rc"), *[curve("Rp")] * tested),
        ),
        "hidden-size-error": Plot(
            tr("Error against hidden size"), neurons, in_brackets("RMSE", unit), errors
        ),
    }


def _pretreated(study: Study) -> dict[str, Plot]:
    samples, plots = study.prepared.samples, {}
    for name in PRETREATMENTS:
        recipe = f"{name}+pls".lstrip("+")
        treated, axis = pretreated(recipe, samples.values[study.split.calibration], samples.axis)
        title = tr("Pretreated spectra: {name}").format(name=name.upper() or tr("none"))
        plots[f"spectra-{name or 'raw'}"] = spectra_plot(
            title, axis, samples.axis_unit, treated, tr("Signal")
        )
    return plots


def _of_selectors(study: Study) -> dict[str, Plot]:
    wanted = {
        "si-pls": ("si-PLS", "intervals"),
        "ga-pls": ("GA-PLS", "frequency", "error"),
        "spa": ("SPA", "error", "wavelengths"),
    }
    plots = {}
    for selector, (name, *kinds) in wanted.items():
        drawn = study.selectors[SELECTORS.index(selector)].typical.trained.plots
        for kind, plot in zip(kinds, (one for one in drawn if isinstance(one, Plot)), strict=False):
            plots[f"{selector}-{kind}"] = replace(plot, title=f"{name}: {tr(plot.title)}")
    return plots


def chosen_wavelengths(tried: Tried) -> Plot | None:
    """Return the plot of those that its model was given."""
    plots = tried.typical.trained.plots
    return next((p for p in reversed(plots) if isinstance(p, Plot) and p.title == CHOSEN), None)


def _of_the_winner(study: Study) -> dict[str, Plot]:
    trial, name, split = study.winner.typical, short_name(study.winner.recipe), study.split
    sets = ((tr("Calibration set"), split.calibration), (tr("Test"), split.test))
    points = [(text, study.prepared.reference[rows], trial.predicted[rows]) for text, rows in sets]
    agreement = agreement_plot(study.prepared.target, *points)
    lines = [
        ", ".join(f"{term} {figure(trial.figures[term.lower()], 4)}" for term in terms)
        for terms in (("Rc", "RMSEC"), ("Rp", "RMSEP", "RPD"))[: 1 + bool(split.test.any())]
    ]
    fitness = next(p for p in trial.trained.plots if isinstance(p, Plot) and p.title == FITNESS)
    return {
        "fitness": replace(fitness, title=f"{name}: {tr(fitness.title)}"),
        "predicted": replace(agreement, title=f"{name}: {agreement.title}", note="; ".join(lines)),
    }


def study_figures(study: Study) -> dict[str, Plot]:
    """Return them by the name of their files. Each title says which form of the methods ran."""
    plots = _by_hidden_size(study) | _pretreated(study) | _of_selectors(study)
    along = {WAVELENGTH: axis_label(study.prepared.samples.axis_unit)}
    return {
        name: replace(
            plot,
            title=marked(
                in_brackets(plot.title, form_text(study)), study.prepared.samples.simulated
            ),
            x_label=along.get(plot.x_label, plot.x_label),
        )
        for name, plot in (plots | _of_the_winner(study)).items()
    }


def write_figure(
    folder: Path,
    name: str,
    plot: Plot,
    run_step: Callable[[Callable[[], Any]], Any] = lambda step: step(),
) -> None:
    """`run_step` may hand the drawing to the window's thread."""
    write_output(folder / f"{name}.svg", run_step(lambda: svg_bytes(plot, MANUSCRIPT_SIZE)))
    image = run_step(lambda: plot_image(plot, MANUSCRIPT_SIZE, MANUSCRIPT_DPI))
    write_output(folder / f"{name}.png", png_bytes(image))
    write_output(folder / f"{name}.csv", csv_file(plot_table(plot)))
