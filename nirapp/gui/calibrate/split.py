"""Page 3: which samples are held out for the test."""

import numpy as np
from PySide6.QtCore import QSignalBlocker

from chemometrics.arrays import Floats
from chemometrics.plots import Plot, Series
from chemometrics.progress import Progress
from chemometrics.splitting import TEST_SHARE
from chemometrics.validation.screening import principal_components
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.widgets import STRETCH, Card, choice, fill, form, label, row, spin
from nirapp.messages import Message, tr
from nirapp.records.cells import distinct
from nirapp.records.columns import text_columns
from nirapp.reports.wording import split_text, with_unit
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.calibrate.folds import LEAVE_ONE_OUT, MAX_FOLDS, USUAL_FOLDS, possible_lots
from nirapp.tasks.calibrate.prepare import parting_lots
from nirapp.tasks.calibrate.split import MAX_TEST_SHARE, Split
from nirapp.tasks.calibrate.trust import NO_LOTS, ONE_LOT

MAX_COLUMN_VALUES = 8
BY_NUMBER = str(USUAL_FOLDS)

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
        self.fold_count = spin(2, MAX_FOLDS, USUAL_FOLDS)
        self.share = spin(1, round(100 * MAX_TEST_SHARE), round(100 * TEST_SHARE), " %")
        self.folds.setMinimumWidth(330)
        self.folds.activated.connect(self._choose_folds)
        self.fold_count.valueChanged.connect(self._choose_folds)
        self.share.valueChanged.connect(lambda percent: self.change(test_share=percent / 100))
        self.summary = label(wrap=True)
        self.scores, self.references = (ExportablePlot(tr("Working…")) for _ in range(2))
        self.method.activated.connect(lambda: self.change(test=self.method.currentData()))
        self.seed.valueChanged.connect(lambda seed: self.change(seed=seed))
        controls = form(
            (
                tr("Test samples"),
                row(self.method, self.share, label(tr("Seed")), self.seed, STRETCH),
            ),
            (tr("Folds by"), row(self.folds, self.fold_count, STRETCH)),
        )
        self.lay_out(Card("", controls, self.summary), (row(self.scores, self.references), 1))

    def _choose_folds(self) -> None:
        folds = self.folds.currentData()
        self.change(folds=str(self.fold_count.value()) if folds == BY_NUMBER else folds)

    def begin(self) -> None:
        request = self.draft.request
        for field, value in (
            (self.seed, request.seed),
            (self.share, round(100 * (request.test_share or TEST_SHARE))),
            (self.fold_count, int(request.folds) if request.folds.isdecimal() else USUAL_FOLDS),
        ):
            with QSignalBlocker(field):
                field.setValue(value)
        self.share.setEnabled("=" not in request.test and request.test != "none")
        self.fold_count.setVisible(request.folds.isdecimal())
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
        fill(self.method, methods, request.test)
        folds = [
            (tr("The lot, batch or day"), ""),
            *((one, one) for one in possible_lots(samples, request.target)),
            (tr("Samples at random, ignoring lots"), BY_NUMBER),
            (tr("Leave one sample out, ignoring lots"), LEAVE_ONE_OUT),
        ]
        fill(self.folds, folds, BY_NUMBER if request.folds.isdecimal() else request.folds)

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
        parting = parting_lots(prepared.lots_are) if prepared.parts_lots else None
        self.banner.say(
            parting, no_lots, FLATTERS if split.method in ("spxy", "kennard-stone") else None
        )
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
