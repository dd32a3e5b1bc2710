"""A photograph with everything but its leaves dimmed."""

from pathlib import Path

import numpy as np
import pyqtgraph as pg

from chemometrics.plots import Plot
from nirapp.formats.photographs import read_photograph
from nirapp.messages import tr
from nirapp.records.files import is_photograph
from nirapp.reports.plot_view import PlotView


class MaskView(PlotView):
    def __init__(self) -> None:
        super().__init__()
        for side in ("left", "bottom"):
            self.item.hideAxis(side)
        self.item.setAspectLocked()
        self.item.invertY()

    def show_file(self, name: str) -> None:
        if not is_photograph(Path(name)):
            return
        _, pixels, mask = read_photograph(Path(name))
        shown = np.where(mask[..., None], pixels, pixels // 4)
        self.overlays = [
            pg.ImageItem(shown, axisOrder="row-major", levels=(0, 255), autoDownsample=True)
        ]
        self.show_plot(
            Plot(tr("What counts as leaf in {name}").format(name=Path(name).name), "", "", ())
        )
        self.item.setRange(xRange=(0, mask.shape[1]), yRange=(0, mask.shape[0]))
