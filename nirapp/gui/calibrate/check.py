"""Page 2: suspect samples. Only the user excludes one, and says why."""

import numpy as np

from chemometrics.plots import Plot, Series
from chemometrics.progress import Progress
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import Card, button, column, row, text_field
from nirapp.messages import render, tr
from nirapp.reports.figures import sample_plot
from nirapp.reports.plot_view import rings
from nirapp.tasks.calibrate.draft import Check, Draft


class CheckStep(WizardStep):
    stage = "check"

    def __init__(self) -> None:
        super().__init__(
            tr("Check"),
            tr("Look at the odd samples. Exclude one only if you know what went wrong."),
        )
        self._listed: list[tuple[int, str]] = []  # prepared row, and what is said of it
        self._places: dict[int, tuple[float, float]] = {}  # of each included row in the plot
        self.plot, self.spectrum = (ExportablePlot(tr("Working…")) for _ in range(2))
        self.table = TableView(wrap=True)
        self.reason = text_field(hint=tr("Why it is excluded"), length=300)
        self.exclude = button(tr("Exclude"), lambda: self.banner.attempt(self._exclude))
        self.include = button(tr("Include again"), self._include)
        self.reason.returnPressed.connect(self.exclude.click)
        self.plot.point_clicked.connect(self._clicked)
        self.table.selectionModel().selectionChanged.connect(self._selected)
        side = Card("", (self.table, 1), row((self.reason, 1), self.exclude, self.include))
        self.lay_out((row((column((self.plot, 3), (self.spectrum, 2)), 1), (side, 1)), 1))

    def begin(self) -> None:
        """What is shown belongs to data that may have gone."""
        self.table.empty = tr("Working…")
        self.table.show_list([], [])
        self.plot.clear()
        self.spectrum.clear()

    def compute(self, draft: Draft, progress: Progress) -> Check:
        return draft.check(progress)

    def present(self, result: Check) -> None:
        prepared, measures = self.draft.prepared(), result.measures
        self.table.empty = tr("No sample stands out. Click any point to look at it.")
        rows = np.flatnonzero(prepared.included)
        is_suspect = np.isin(rows, [suspect.row for suspect in result.suspects])
        places = zip(measures.spectral, measures.residual, strict=True)
        self._places = dict(zip(rows.tolist(), places, strict=True))
        self._plotted = [rows[~is_suspect], rows[is_suspect]]
        points = [
            Series("points", measures.spectral[kind], measures.residual[kind], name)
            for name, kind in ((tr("Ordinary"), ~is_suspect), (tr("Suspect"), is_suspect))
        ]
        box = Series("guide", np.array([0.0, 1, 1, 0]), np.array([1.0, 1, -1, -1]), tr("Limit"))
        labels = tr("Outlier distance"), tr("Residual, as a share of its limit")
        self.plot.show_plot(Plot(tr("Samples"), *labels, (*points, box)))
        self._listed = [(suspect.row, render(suspect.reason)) for suspect in result.suspects]
        self._listed += [
            (int(number), tr("Excluded: {reason}").format(reason=prepared.exclusions[number]))
            for number in np.flatnonzero(~prepared.included)
        ]
        self._list(0)

    def _list(self, selected: int) -> None:
        prepared = self.draft.prepared()
        cells = [
            [prepared.samples.samples[n], f"{prepared.reference[n]:.4g}", said]
            for n, said in self._listed
        ]
        self.table.show_list([tr("Sample"), tr("Reference value"), tr("Reason")], cells)
        self.table.selectRow(selected)
        self._selected()

    def _clicked(self, series: int, point: int) -> None:
        number = int(self._plotted[series][point])
        if number not in dict(self._listed):
            self._listed.append((number, tr("Nothing odd was found.")))
        self._list([listed for listed, _ in self._listed].index(number))

    @property
    def _current(self) -> int | None:
        return None if self.table.current_row is None else self._listed[self.table.current_row][0]

    @property
    def _current_sample(self) -> str:
        return str(self.draft.prepared().samples.samples[self._current])

    def _selected(self) -> None:
        prepared, number = self.draft.prepared(), self._current
        self.exclude.setEnabled(number is not None and bool(prepared.included[number]))
        self.include.setEnabled(number is not None and not prepared.included[number])
        self.reason.clear()  # it was typed for the sample before
        marked = [self._places[number]] if number in self._places else []
        x, y = np.reshape(marked, (-1, 2)).T
        self.plot.set_overlays([rings(x, y, self.plot.colours)])
        self.spectrum.show_plot(sample_plot(prepared.samples, number, prepared.included))

    def _exclude(self) -> None:
        draft = self.draft.excluding(self._current_sample, self.reason.text())
        self.reason.clear()
        self.edited.emit(draft)

    def _include(self) -> None:
        self.edited.emit(self.draft.including(self._current_sample))
