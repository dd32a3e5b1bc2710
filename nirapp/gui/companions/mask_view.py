"""A photograph with everything but its leaves dimmed."""

import numpy as np
import pyqtgraph as pg

from chemometrics.plots import Plot
from nirapp.formats.photographs import photograph_of, read_photograph
from nirapp.messages import tr
from nirapp.records.dataset import Dataset
from nirapp.reports.plot_view import PlotView


class MaskView(PlotView):
    def __init__(self) -> None:
        super().__init__()
        for side in ("left", "bottom"):
            self.item.hideAxis(side)
        self.item.setAspectLocked()
        self.item.invertY()

    def show_row(self, table: Dataset, row: int) -> None:
        """Show the row's photograph, if it has one."""
        if not (path := photograph_of(table, row)):
            return
        _, pixels, mask = read_photograph(path)
        shown = np.where(mask[..., None], pixels, pixels // 4)
        self.overlays = [
            pg.ImageItem(shown, axisOrder="row-major", levels=(0, 255), autoDownsample=True)
        ]
        self.show_plot(Plot(tr("What counts as leaf in {name}").format(name=path.name), "", "", ()))
        self.item.setRange(xRange=(0, mask.shape[1]), yRange=(0, mask.shape[0]))
