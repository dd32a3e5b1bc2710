"""Page 5: training, with the search's curve growing live."""

import numpy as np

from chemometrics.plots import Plot, Series
from chemometrics.progress import Event, Progress
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.plots import ExportablePlot
from nirapp.messages import Message, tr
from nirapp.records.calibration import Calibration
from nirapp.reports.calibration_plots import calibration_plots
from nirapp.tasks.calibrate.draft import Draft


class TrainStep(WizardStep):
    stage = "candidates"

    def __init__(self) -> None:
        super().__init__(
            tr("Train"),
            tr(
                "Each recipe is fitted six times: once in full, and once without each fifth of "
                "the samples."
            ),
        )
        self.plot = ExportablePlot()
        self.lay_out((self.plot, 1))

    def begin(self) -> None:
        self._show_curve(())

    def _show_curve(self, curve: tuple[float, ...]) -> None:
        series = Series("line", np.arange(len(curve), dtype=float), np.array(curve), tr("Best"))
        labels = tr("Generation"), tr("Error (used to choose)")
        self.plot.show_plot(Plot(tr("Fitness by generation"), *labels, (series,)))

    def follow(self, event: Event) -> None:
        if event.curve:
            self._show_curve(event.curve)

    def compute(self, draft: Draft, progress: Progress) -> list[Calibration]:
        return draft.candidates(progress)

    def present(self, result: list[Calibration]) -> None:
        *_, used, others = calibration_plots(result[0])
        self.plot.show_plot([used, *(plot for plot in others if isinstance(plot, Plot))][-1])
        done = Message("trained", "Trained: {recipes}.", recipes=", ".join(self.draft.recipes))
        self.banner.say(done, tone="good")
