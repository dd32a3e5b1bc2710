"""A plot's bottom axis, which may show dates or whole numbers."""

from typing import Any

import pyqtgraph as pg


class BottomAxis(pg.DateAxisItem):
    def __init__(self) -> None:
        self.kind = ""  # "time", "whole", or else any numbers
        super().__init__("bottom")

    @property
    def _as(self) -> Any:
        return pg.DateAxisItem if self.kind == "time" else pg.AxisItem

    def tickValues(self, low: float, high: float, size: float) -> Any:
        levels = self._as.tickValues(self, low, high, size)
        if self.kind == "whole":
            return [(max(step, 1), [v for v in values if v % 1 == 0]) for step, values in levels]
        return levels

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        return self._as.tickStrings(self, values, scale, spacing)

    def linkToView(self, view: Any) -> None:
        pg.AxisItem.linkToView(self, view)  # a date axis would limit the view to the calendar
