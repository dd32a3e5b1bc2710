"""Page 6: the recipes side by side, and the chosen one on the test samples."""

from collections.abc import Callable
from itertools import chain

import numpy as np
from PySide6.QtWidgets import QDialogButtonBox

from chemometrics.plots import Plot
from chemometrics.progress import Progress
from chemometrics.translatable import N_
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.diagnostics import Diagnostics
from nirapp.gui.dialogs import FormDialog
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, Card, choice, column, fill, label, row, text_field
from nirapp.messages import tr
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.reports.calibration import grade_text
from nirapp.reports.calibration_plots import ROLES, error_plots, model_diagnostics
from nirapp.reports.figures import sample_plot
from nirapp.reports.wording import figure
from nirapp.tasks.calibrate.comparison import PEEKED, Comparison
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.calibrate.merit import figures_of_merit
from nirapp.tasks.calibrate.trust import findings, grade_of

ROWS_IN_VIEW = 6
TERMS = {"RMSECV": "rmsecv", "RPD": "rpd_cv", "RMSEC": "rmsec", "Rc": "rc"}
BY_LOT = {N_("New lot"): "rmsecv", N_("New sample"): "rmsecv_samples"}


class CompareStep(WizardStep):
    stage = "candidates"

    def __init__(self) -> None:
        super().__init__(
            tr("Compare"),
            tr("The choice rests on cross-validation. Only then are the test samples scored."),
        )
        self.comparisons: dict[str, Comparison] = {}  # by property
        self.target = choice()
        self.target.activated.connect(self._show_table)
        self.table = TableView()
        self.tested, self.grade = label(wrap=True), label(bold=True, wrap=True)
        self.table.setAlternatingRowColors(False)
        self.agreement, self.residuals = (ExportablePlot(tr("Working…")) for _ in range(2))
        self.why = Diagnostics(tr("Working…"))
        for plot in (self.agreement, self.residuals):
            plot.point_clicked.connect(self.show_sample)
        self.table.selectionModel().selectionChanged.connect(self._selected)
        scores = column(self.target, self.tested, self.grade, STRETCH)
        hint = label(tr("Click a point to see its sample, or to exclude it."), tone="faint")
        plots = row((self.agreement, 3), (self.residuals, 3), (self.why, 4))
        self.lay_out(Card("", row((self.table, 5), (scores, 2))), (plots, 1), hint)

    @property
    def comparison(self) -> Comparison:
        return self.comparisons[self.target.currentData()]

    @property
    def chosen(self) -> Calibration:
        return self.comparison.chosen

    def compute(self, draft: Draft, progress: Progress) -> dict[str, list[Calibration]]:
        built = draft.candidates_by_property(progress)
        for candidate in chain.from_iterable(built.values()):
            model_diagnostics(candidate)  # its sensitivity is then kept
        return built

    def present(self, result: dict[str, list[Calibration]]) -> None:
        before, self.comparisons = self.comparisons, {}
        for name, newest in result.items():
            known = before.get(name)  # if nothing has changed, the user's choice stays
            self.comparisons[name] = (
                known if known and known.is_of(newest) else Comparison(newest, known)
            )
        fill(self.target, ((name, name) for name in result), self.target.currentData())
        self.target.setVisible(len(result) > 1)
        self._show_table()

    def _show_table(self) -> None:
        comparison, terms = self.comparison, TERMS
        selected, has_runs = comparison.selected, comparison.runs[0] > comparison.runs[-1]
        if all(one.facts.new_sample_error is not None for one in comparison.candidates):
            terms = BY_LOT | {term: key for term, key in TERMS.items() if key != "rmsecv"}
        rows = []
        for one, run in zip(comparison.candidates, comparison.runs, strict=True):
            figures = figures_of_merit(one)
            about = [str(run), str(figures["n_calibration"]), str(figures["n_excluded"])]
            numbers = [figure(figures[key]) for key in terms.values()]
            components, grade = str(one.facts.components or ""), tr(grade_of(figures["rpd_cv"]))
            rows.append([*about * has_runs, one.request.recipe, *numbers, components, grade])
        about = [tr("Run"), tr("Samples"), tr("Excluded")] * has_runs
        headings = [*about, tr("Recipe"), *map(tr, terms), tr("Components"), tr("Cross-validated")]
        self.table.show_list(headings, rows)
        lines = min(len(rows), ROWS_IN_VIEW) + 2  # with the heading and a scroll bar
        self.table.setFixedHeight(lines * self.table.verticalHeader().defaultSectionSize() + 4)
        self.table.selectRow(selected)

    def _selected(self) -> None:
        if self.table.current_row is None:
            return
        self.comparison.select(self.table.current_row)
        chosen, figures = self.chosen, figures_of_merit(self.chosen)
        unit = chosen.target.unit
        text = tr("There are no test samples.")
        if figures["n_test"]:
            text = tr(
                "On the {count} test samples: RMSEP {rmsep}, bias {bias}, Rp {rp}, RPD {rpd}."
            ).format(
                count=figures["n_test"],
                **{name: figure(figures[name]) for name in ("rp", "rpd")},
                **{name: f"{figure(figures[name])} {unit}".strip() for name in ("rmsep", "bias")},
            )
        self.tested.setText(text)
        self.grade.setText(tr("Grade: {grade}").format(grade=grade_text(chosen)))
        advice = self.comparison.advice
        is_bad = advice is PEEKED or chosen.facts.predicts_nothing
        self.banner.say(*findings(chosen), advice, tone="caution" if is_bad else "")
        for view, plot in zip((self.agreement, self.residuals), error_plots(chosen), strict=True):
            view.show_plot(plot)
        self.why.show_items(model_diagnostics(chosen))

    def show_sample(self, series: int, point: int) -> None:
        samples = self.chosen.samples
        number = int(np.flatnonzero(samples.role == ROLES[series])[point])
        name = samples.sample[number]
        text = tr("{sample}: reference {reference:g}, predicted {predicted:.4g}").format(
            sample=" · ".join(filter(None, (name, samples.lot[number]))),
            reference=samples.reference[number],
            predicted=(samples.predicted if series else samples.cross_validated)[number],
        )
        inputs = self.chosen.inputs
        spectra = Dataset(
            samples.sample,
            samples.spectra,
            inputs.axis,
            quantity=inputs.quantity,
            axis_unit=inputs.axis_unit,
        )

        def exclude(reason: str) -> None:
            self.edited.emit(self.draft.including(name).excluding(name, reason))

        SampleDialog(self, text, sample_plot(spectra, number, samples.own), exclude).open()


class SampleDialog(FormDialog):
    def __init__(
        self, parent: WizardStep, text: str, plot: Plot, exclude: Callable[[str], None]
    ) -> None:
        self.text = label(text, bold=True, wrap=True)
        self.reason = text_field(hint=tr("Why it is excluded"), length=300)
        view = ExportablePlot()
        view.simulated = parent.draft.rows().simulated
        view.show_plot(plot)
        super().__init__(
            parent,
            tr("Sample"),
            lambda: exclude(self.reason.text()),
            self.text,
            (view, 1),
            self.reason,
        )
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(tr("Exclude and refit"))
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText(tr("Keep it"))
        self.resize(640, 440)
