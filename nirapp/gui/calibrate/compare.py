"""Page 6: the recipes side by side, and the chosen one on the test samples."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from chemometrics.plots import Listing, Plot
from chemometrics.progress import Progress
from chemometrics.translatable import N_
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import Card, column, label, row
from nirapp.messages import tr
from nirapp.records.calibration import Calibration
from nirapp.reports.calibration import grade_text
from nirapp.reports.calibration_plots import ROLES, calibration_plots
from nirapp.reports.figures import sample_plot
from nirapp.reports.wording import figure
from nirapp.tasks.calibrate.comparison import PEEKED, Comparison
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.calibrate.merit import figures_of_merit
from nirapp.tasks.calibrate.trust import findings, grade_of

TERMS = {"RMSECV": "rmsecv", "RPD": "rpd_cv", "RMSEC": "rmsec", "Rc": "rc"}
BY_LOT = {N_("New lot"): "rmsecv", N_("New sample"): "rmsecv_samples"}


class CompareStep(WizardStep):
    stage = "candidates"

    def __init__(self) -> None:
        super().__init__(
            tr("Compare"),
            tr("The choice rests on cross-validation. Only then are the test samples scored."),
        )
        self.comparison: Comparison | None = None
        self.table = TableView()
        self.tested, self.grade = label(wrap=True), label(bold=True, wrap=True)
        self.table.setFixedHeight(5 * self.table.verticalHeader().defaultSectionSize() - 10)
        self.table.setAlternatingRowColors(False)
        self.agreement, self.residuals, self.wavelengths = (ExportablePlot() for _ in range(3))
        self.detail = label(tone="faint", wrap=True)
        for plot in (self.agreement, self.residuals):
            plot.point_clicked.connect(self.show_sample)
        self.table.selectionModel().selectionChanged.connect(self._selected)
        plots = row(self.agreement, self.residuals, self.wavelengths)
        self.lay_out(Card("", self.table, self.tested, self.grade), (plots, 1), self.detail)

    @property
    def chosen(self) -> Calibration:
        assert self.comparison
        return self.comparison.chosen

    def compute(self, draft: Draft, progress: Progress) -> list[Calibration]:
        return draft.candidates(progress)

    def present(self, result: list[Calibration]) -> None:
        if not (self.comparison and self.comparison.is_of(result)):  # or the user's choice stays
            self.comparison = Comparison(result)
        selected = self.comparison.selected
        terms = TERMS
        if result[0].facts.new_sample_error is not None:
            terms = BY_LOT | {term: key for term, key in TERMS.items() if key != "rmsecv"}
        rows = [
            [
                one.request.recipe,
                *(figure(figures[key]) for key in terms.values()),
                tr(grade_of(figures["rpd_cv"])),
            ]
            for one, figures in zip(result, map(figures_of_merit, result), strict=True)
        ]
        self.table.show_list([tr("Recipe"), *map(tr, terms), tr("Cross-validated")], rows)
        self.table.selectRow(selected)

    def _selected(self) -> None:
        if self.table.current_row is None or not self.comparison:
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
        *plots, others = calibration_plots(chosen)
        for view, plot in zip(
            (self.agreement, self.residuals, self.wavelengths), plots, strict=True
        ):
            view.show_plot(plot)
        lines = [
            f"{tr(item.title)}: " + "; ".join(" ".join(map(tr, cells)) for cells in item.rows[:4])
            for item in others
            if isinstance(item, Listing) and len(item.rows) > 1
        ]
        self.detail.setText("\n".join([*lines[:1], tr("Click a point to see its sample.")]))

    def show_sample(self, series: int, point: int) -> None:
        samples, prepared = self.chosen.samples, self.draft.prepared()
        number = int(np.flatnonzero(samples.role == ROLES[series])[point])
        predicted = (samples.predicted if series else samples.cross_validated)[number]
        text = tr("{sample}: reference {reference:g}, predicted {predicted:.4g}").format(
            sample=" · ".join(filter(None, (samples.sample[number], samples.lot[number]))),
            reference=samples.reference[number],
            predicted=predicted,
        )
        SampleDialog(self, text, sample_plot(prepared.samples, number, samples.own)).show()


class SampleDialog(QDialog):
    def __init__(self, parent: WizardStep, text: str, plot: Plot) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Sample"))
        self.text = label(text, bold=True, wrap=True)
        view = ExportablePlot()
        view.simulated = parent.draft.rows().simulated
        view.show_plot(plot)
        self.setLayout(column(self.text, (view, 1)))
        self.resize(640, 380)
