"""The report of `nirapp study`."""

from collections.abc import Sequence

import numpy as np

from chemometrics.inference.models import ACTIVATIONS
from chemometrics.plots import Listing, starred
from nirapp.messages import tr
from nirapp.reports.calibration import list_wavelengths
from nirapp.reports.document import Document
from nirapp.reports.study_figures import chosen_wavelengths, form_text, short_name, study_figures
from nirapp.reports.wording import ABSENT, figure, quantity_text, split_text, with_unit
from nirapp.tasks.calibrate.study import HIDDEN_SIZES, REPEATS, SELECTORS, Study, Tried, lowest

HEADINGS = ("RMSEC", "Rc", "RMSECV", "RMSEP", "Rp", "RPD")


def _cell(tried: Tried, term: str) -> str:
    values = tried.values(term.lower())
    text = figure(float(np.median(values)), 4)
    has_spread = term in ("RMSECV", "RMSEP") and len(values) > 1 and text != ABSENT
    return f"{text} ± {values.std(ddof=1):.2g}" if has_spread else text


def comparison_table(
    tried: Sequence[Tried], first: str = "", names: Sequence[object] = ()
) -> tuple[list[str], list[list[str]]]:
    """Return the headings and rows. By default a row is named after its recipe."""
    names = names or [short_name(one.recipe) for one in tried]
    rows = [
        [
            starred(str(name), number == lowest(tried)),
            str(one.typical.trained.variables),
            *(_cell(one, term) for term in HEADINGS),
        ]
        for number, (name, one) in enumerate(zip(names, tried, strict=True))
    ]
    return [first or tr("Recipe"), tr("Variables"), *HEADINGS], rows


def _sample_statistics(document: Document, study: Study) -> None:
    sets = {
        tr("Calibration set"): study.split.calibration,
        tr("Test"): study.split.test,
        tr("All"): study.prepared.included,
    }
    rows = []
    for name, members in sets.items():
        if len(values := study.prepared.reference[members]) > 1:
            numbers = (values.min(), values.max(), values.mean(), values.std(ddof=1))
            rows.append([name, len(values), *(figure(one, 4) for one in numbers)])
    document.heading(tr("Reference values"))
    document.table(["", tr("Samples"), tr("Lowest"), tr("Highest"), tr("Mean"), "SD"], rows)


def _choices(document: Document, study: Study) -> None:
    intervals = study.selectors[SELECTORS.index("si-pls")].typical.trained.plots
    document.diagnostics([next(one for one in intervals if isinstance(one, Listing))])
    for tried in study.selectors:
        if plot := chosen_wavelengths(tried):
            list_wavelengths(document, plot, short_name(tried.recipe))


def study_document(study: Study) -> Document:
    prepared, split, samples = study.prepared, study.split, study.prepared.samples
    title = tr("Comparison of methods: {target}").format(target=with_unit(prepared.target))
    document = Document(f"{title}, {form_text(study)}", simulated=samples.simulated)
    counts = int(split.calibration.sum()), int(split.test.sum()), int(split.folds.max()) + 1
    everything = study.models + study.selectors
    document.facts(
        [
            (tr("Data"), f"{samples.source} ({quantity_text(samples.quantity)})"),
            (tr("Split"), split_text(split.method, split.folds_by, *counts)),
            (tr("The best GA-ELM"), study.winner.recipe),
            (tr("Lowest RMSECV"), everything[lowest(everything)].recipe),
        ]
    )
    text = tr(
        "Each network was started {repeats} times; the tables give the median ± the SD. ★ marks "
        "the lowest RMSECV of a table. RMSECV repeats every step inside each fold, but it was used "
        "to choose, so the winner's flatters. The test samples (RMSEP, Rp, RPD) took no part in "
        "any choice."
    )
    document.paragraph(text.format(repeats=REPEATS))
    _sample_statistics(document, study)
    for heading, table in {
        tr("Activations"): comparison_table(study.activations, tr("Activation"), list(ACTIVATIONS)),
        tr("Hidden size"): comparison_table(study.hidden_sizes, tr("Hidden neurons"), HIDDEN_SIZES),
        tr("Pretreatments and models"): comparison_table(study.models),
        tr("Selectors"): comparison_table(study.selectors),
    }.items():
        document.heading(heading)
        document.table(*table)
    text = tr("In the last two tables, the networks are as in {recipe}.")
    document.paragraph(text.format(recipe=study.network))
    _choices(document, study)
    document.heading(tr("Plots"), new_page=True)
    document.plots(list(study_figures(study).values()))
    return document
