"""The oven values gathered so far, beside the range that is wanted."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.plots import Plot, Series
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.widgets import Banner, Card, NumberEdit, label, row
from nirapp.messages import InputError, tr
from nirapp.reports.figures import bars
from nirapp.tasks.oven.coverage import WANTED_PER_BIN, coverage, lacking
from nirapp.tasks.workspace import Preferences


class Collection(Card):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__(tr("The collection"))
        self._preferences = preferences
        self._values: Floats = np.empty(0)
        self.histogram, self.banner, self.gaps = ExportablePlot(), Banner(), label(wrap=True)
        self.low = NumberEdit(tr("Wanted range"), preferences.wanted_low)
        self.high = NumberEdit(tr("Wanted range"), preferences.wanted_high)
        for field in (self.low, self.high):
            field.editingFinished.connect(lambda: self.banner.attempt(self._set_range))
        wanted = row(label(tr("Wanted range (%)")), self.low, self.high)
        self.add((self.histogram, 1), wanted, self.banner, self.gaps)

    def is_far(self, value: float) -> bool:
        """Whether a value is so far from the wanted range that a weight may have been mistyped."""
        low, high = self._preferences.wanted_low, self._preferences.wanted_high
        return abs(value - (low + high) / 2) > high - low

    def show_values(self, values: Floats) -> None:
        self._values = values
        low, high = self._preferences.wanted_low, self._preferences.wanted_high
        edges, counts = coverage(values, low, high)
        aim = Series("guide", np.array([low, high]), np.full(2, WANTED_PER_BIN), tr("Wanted"))
        series = (bars(edges, counts), aim)
        self.histogram.show_plot(Plot(tr("Oven values"), tr("Moisture (%)"), tr("Values"), series))
        gaps = ", ".join(f"{a:g}–{b:g} %" for a, b in lacking(edges, counts, low, high))
        text = tr("Still lacking: {ranges}").format(ranges=gaps)
        self.gaps.setText(text if gaps else tr("The range is covered."))

    def _set_range(self) -> None:
        low, high = self.low.required(), self.high.required()
        if not 0 <= low < high <= 100:
            raise InputError("bad_range", "The range must rise, between 0 and 100 %.")
        self._preferences.wanted_low, self._preferences.wanted_high = low, high
        self.show_values(self._values)
