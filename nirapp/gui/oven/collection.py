"""The oven values gathered so far, beside the range that is wanted."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.plots import Plot, Series
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.widgets import Banner, Card, NumberEdit, label, row
from nirapp.messages import tr
from nirapp.reports.figures import bars
from nirapp.tasks.oven.coverage import WANTED_PER_BIN, WantedRange
from nirapp.tasks.workspace import Workspace


class Collection(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("The collection"))
        self._workspace, self.wanted = workspace, WantedRange.of(workspace.preferences)
        self._values: Floats = np.empty(0)
        self.histogram, self.banner, self.gaps = ExportablePlot(), Banner(), label(wrap=True)
        self.low = NumberEdit(tr("Wanted range"), self.wanted.low)
        self.high = NumberEdit(tr("Wanted range"), self.wanted.high)
        for field in (self.low, self.high):
            field.editingFinished.connect(lambda: self.banner.attempt(self._set_range))
        wanted = row(label(tr("Wanted range (%)")), self.low, self.high)
        self.add((self.histogram, 1), wanted, self.banner, self.gaps)

    def show_values(self, values: Floats) -> None:
        self._values = values
        low, high = self.wanted.low, self.wanted.high
        edges, counts = self.wanted.histogram(values)
        aim = Series("guide", np.array([low, high]), np.full(2, WANTED_PER_BIN), tr("Wanted"))
        series = (bars(edges, counts), aim)
        self.histogram.show_plot(Plot(tr("Oven values"), tr("Moisture (%)"), tr("Values"), series))
        gaps = ", ".join(f"{a:g}–{b:g} %" for a, b in self.wanted.lacking(values))
        text = tr("Still lacking: {ranges}").format(ranges=gaps)
        self.gaps.setText(text if gaps else tr("The range is covered."))

    def _set_range(self) -> None:
        self.wanted = WantedRange(self.low.required(), self.high.required())
        self._workspace.prefer(wanted_low=self.wanted.low, wanted_high=self.wanted.high)
        self.show_values(self._values)
