"""Page 5: training, with the search's curve growing live."""

import numpy as np

from chemometrics.plots import FITNESS, Plot, Series
from chemometrics.progress import Event, Progress
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.plots import ExportablePlot
from nirapp.messages import Message, tr
from nirapp.records.calibration import Calibration
from nirapp.reports.calibration_plots import error_plots
from nirapp.tasks.calibrate.draft import Draft


class TrainStep(WizardStep):
    stage = "candidates"

    def __init__(self) -> None:
        super().__init__(
            tr("Train"),
            tr("Each recipe is fitted once in full, and once without each fold."),
        )
        self.plot = ExportablePlot(tr("Working…"))
        self.lay_out((self.plot, 1))

    def begin(self) -> None:
        self._show_curve(())

    def _show_curve(self, curve: tuple[float, ...]) -> None:
        series = Series("line", np.arange(len(curve), dtype=float), np.array(curve), tr("Best"))
        labels = tr("Generation"), tr("Error (used to choose)")
        self.plot.show_plot(Plot(FITNESS, *labels, (series,)))

    def follow(self, event: Event) -> None:
        if event.curve:
            self._show_curve(event.curve)

    def compute(self, draft: Draft, progress: Progress) -> dict[str, list[Calibration]]:
        return draft.candidates_by_property(progress)

    def present(self, result: dict[str, list[Calibration]]) -> None:
        first = result[self.draft.request.target][0]
        searches = [one for one in first.plots if isinstance(one, Plot) and one.title == FITNESS]
        self.plot.show_plot(searches[-1] if searches else error_plots(first)[0])
        done = Message("trained", "Trained: {recipes}.", recipes=", ".join(self.draft.recipes))
        self.banner.say(done, tone="good")
