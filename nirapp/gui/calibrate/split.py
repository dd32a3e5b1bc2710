"""Page 3: which samples are held out for the test."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.plots import Plot, Series
from chemometrics.progress import Progress
from chemometrics.validation.screening import principal_components
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.widgets import STRETCH, Card, choice, fill, label, row, spin
from nirapp.messages import Message, tr
from nirapp.records.cells import distinct
from nirapp.records.columns import text_columns
from nirapp.reports.wording import split_text, with_unit
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.calibrate.folds import USUAL_FOLDS, possible_lots
from nirapp.tasks.calibrate.split import Split
from nirapp.tasks.calibrate.trust import NO_LOTS, ONE_LOT

MAX_COLUMN_VALUES = 8

FLATTERS = Message(
    "split_flatters",
    "This split picks test samples from inside the calibration's cloud, so the test flatters. "
    "With five or more lots or days, whole ones are held out instead.",
)


class SplitStep(WizardStep):
    stage = "split"

    def __init__(self) -> None:
        super().__init__(
            tr("Split"),
            tr("Some samples are set aside to test the result. They take no part in any choice."),
        )
        self.method = choice(
            tip=tr("SPXY and Kennard–Stone put the most unusual samples into the calibration.")
        )
        self.method.setMinimumWidth(330)
        self.seed = spin(0, 2**31 - 1, 0, tip=tr("The same seed gives the same calibration."))
        self.folds = choice(tip=tr("Samples that share a year or an origin also share errors."))
        self.folds.activated.connect(lambda: self.change(folds=self.folds.currentData()))
        self.summary = label(wrap=True)
        self.scores = ExportablePlot()
        self.references = ExportablePlot()
        self.method.activated.connect(lambda: self.change(test=self.method.currentData()))
        self.seed.valueChanged.connect(lambda seed: self.change(seed=seed))
        controls = row(
            label(tr("Test samples")),
            self.method,
            label(tr("Lots are")),
            self.folds,
            label(tr("Seed")),
            self.seed,
            STRETCH,
        )
        self.lay_out(Card("", controls, self.summary), (row(self.scores, self.references), 1))

    def begin(self) -> None:
        if not self.draft.is_fresh("prepared"):  # other lots were chosen; the choices stay
            return
        samples = self.draft.prepared().samples
        methods = [
            (tr("Whole lots or days if possible, else SPXY"), ""),
            ("SPXY", "spxy"),
            ("Kennard–Stone", "kennard-stone"),
            (tr("At random"), "random"),
            (tr("None"), "none"),
        ]
        for name, cells in text_columns(samples).items():
            if 1 < len(values := distinct(cells)) <= MAX_COLUMN_VALUES:
                methods += [(f"{name} = {value}", f"{name}={value}") for value in values]
        fill(self.method, methods, self.draft.request.test)
        lots = [(tr("The lot, batch or day"), ""), *((one, one) for one in possible_lots(samples))]
        fill(self.folds, [*lots, (tr("Ignored"), str(USUAL_FOLDS))], self.draft.request.folds)

    def compute(self, draft: Draft, progress: Progress) -> tuple[Split, Floats]:
        split, spectra = draft.split(), draft.prepared().samples.values
        mean, loadings, _ = principal_components(spectra[split.calibration], 2)
        return split, np.c_[(spectra - mean) @ loadings, np.zeros(len(spectra))]

    def present(self, result: tuple[Split, Floats]) -> None:
        (split, scores), prepared = result, self.draft.prepared()
        sets = ((tr("Calibration set"), split.calibration), (tr("Test"), split.test))
        self.summary.setText(
            split_text(
                split.method,
                split.folds_by,
                split.calibration.sum(),
                split.test.sum(),
                split.folds.max() + 1,
            )
        )
        no_lots = None if split.is_by_lot else NO_LOTS if split.own_lots is None else ONE_LOT
        self.banner.say(no_lots, FLATTERS if split.method in ("spxy", "kennard-stone") else None)
        clouds = tuple(
            Series("points", scores[rows, 0], scores[rows, 1], name) for name, rows in sets
        )
        self.scores.show_plot(Plot(tr("Spectra"), tr("Component 1"), tr("Component 2"), clouds))
        order = np.arange(1.0, len(scores) + 1)
        values = tuple(
            Series("points", order[rows], prepared.reference[rows], name) for name, rows in sets
        )
        self.references.show_plot(
            Plot(tr("Reference values"), tr("Sample"), with_unit(prepared.target), values)
        )
