"""Page 4: the wavelength range, pretreatment, selector and model."""

import math
import re

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox

from chemometrics.plots import Plot
from chemometrics.progress import Progress
from chemometrics.recipes import pretreated
from chemometrics.steps import STEPS, parse_recipe
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.calibrate.study import StudyDialog
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.widgets import (
    STRETCH,
    Card,
    button,
    choice,
    column,
    form,
    label,
    row,
    spin,
    text_field,
)
from nirapp.messages import tr
from nirapp.records.calibration import InputKind
from nirapp.reports.figures import shown_rows, spectra_plot
from nirapp.reports.wording import quantity_text
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.workspace import Workspace

CHAINS = {
    "pretreatment": ("snv+detrend", "snv+sg1", "sg1+snv", "sg2+snv"),
    "selector": ("si-pls+spa", "ga-pls+spa", "si-pls+ga-pls", "spa(published=1)"),
    "model": ("ga-elm(published=1)",),
}


def _steps_box(role: str) -> QComboBox:
    names = [
        name
        for name, kind in STEPS.items()
        if kind.role == role and name != "crop" and kind.for_spectra
    ]
    box = choice([] if role == "model" else [(tr("none"), "")])
    for name in (*names, *CHAINS[role]):
        box.addItem(name, name)
        tip = "; ".join(tr(STEPS[step].summary) for step in name.partition("(")[0].split("+"))
        box.setItemData(box.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)
    return box


class RecipeStep(WizardStep):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            tr("Recipe"),
            tr("Start with the defaults. Drag the edges to narrow the wavelength range."),
        )
        self.low, self.high = spin(0, 1, 0), spin(0, 1, 0)
        self.ranges = text_field(hint="1100-1350/1500-1800", length=200)
        self.ranges.editingFinished.connect(self._compose)
        self.study = button(
            tr("Compare the study's methods…"),
            lambda: StudyDialog(self, workspace, self.draft.request).show(),
        )
        self.boxes = {role: _steps_box(role) for role in CHAINS}
        self.text = text_field(
            length=500, tip=tr("Any step may take options, such as ga-elm(hidden=60).")
        )
        self.others = {
            "snv+pls": QCheckBox(tr("Also build PLS")),
            "auto": QCheckBox(tr("Also build auto")),
        }
        self.meaning = label(tone="faint", wrap=True)
        self.spectra, self.preview = (ExportablePlot(tr("Working…")) for _ in range(2))
        self.region = pg.LinearRegionItem(
            brush=pg.mkBrush(128, 128, 128, 30), pen=pg.mkPen("#d55e00", width=2)
        )
        self.spectra.overlays.append(self.region)
        self.region.sigRegionChangeFinished.connect(self._dragged)
        for box in self.boxes.values():
            box.activated.connect(self._compose)
        for end in (self.low, self.high):
            end.editingFinished.connect(self._compose)
        for name, other in self.others.items():
            other.setChecked(True)
            other.setToolTip(tr(STEPS[name.split("+")[-1]].summary))
            other.clicked.connect(self._typed)
        self.text.editingFinished.connect(self._typed)
        names = (tr("Pretreatment"), tr("Selector"), tr("Model"))
        fields = form(
            (tr("Range"), row(self.low, self.high)),
            (tr("Only the ranges"), self.ranges),
            *zip(names, self.boxes.values(), strict=True),
            (tr("Recipe"), self.text),
        )
        side = Card("", fields, *self.others.values(), self.meaning, STRETCH, self.study)
        side.setFixedWidth(380)
        self.lay_out((row(side, (column(self.spectra, self.preview), 1)), 1))

    def _dragged(self) -> None:
        for end, value in zip((self.low, self.high), self.region.getRegion(), strict=True):
            end.setValue(round(value))
        self._compose()

    def _compose(self) -> None:
        ends = (("low", self.low, self.low.minimum()), ("high", self.high, self.high.maximum()))
        options = [f"{name}={end.value()}" for name, end, whole in ends if end.value() != whole]
        ranges = re.sub(r"[,;，]", "/", self.ranges.text().strip())
        crop = ",".join(options + [f"ranges={ranges}"] * bool(ranges))
        steps = [crop and f"crop({crop})", *(box.currentData() for box in self.boxes.values())]
        self.text.setText("+".join(filter(None, steps)))
        self._typed()

    def _typed(self) -> None:
        rivals = [name for name, box in self.others.items() if box.isChecked()]
        draft = self.draft.with_recipe(self.text.text(), rivals)
        if draft.recipes != self.draft.recipes:
            self.edited.emit(draft)

    def begin(self) -> None:
        self.text.setText(self.draft.recipes[0])
        for name, other in self.others.items():
            other.setChecked(any(one.endswith(name) for one in self.draft.recipes))
        for control in (
            self.low,
            self.high,
            self.region,
            self.ranges,
            self.study,
            *self.boxes.values(),
            *self.others.values(),
        ):
            control.setEnabled(self.draft.prepared().rules.kind == InputKind.SPECTRA)

    def compute(self, draft: Draft, progress: Progress) -> tuple[Plot, Plot]:
        samples = draft.prepared().samples
        spectra = samples.values[draft.split().calibration]
        treated, axis = pretreated(
            draft.recipes[0], spectra[shown_rows(len(spectra))], samples.axis
        )
        unit = samples.axis_unit
        return (
            spectra_plot(
                tr("Calibration spectra"),
                samples.axis,
                unit,
                spectra,
                quantity_text(samples.quantity),
            ),
            spectra_plot(tr("After pretreatment"), axis, unit, treated, tr("Signal")),
        )

    def present(self, result: tuple[Plot, Plot]) -> None:
        axis = self.draft.prepared().samples.axis
        steps = parse_recipe(self.draft.recipes[0])
        whole = (math.floor(axis[0]), math.ceil(axis[-1]))
        crop = steps.pop(0).options if steps[0].name == "crop" else {}
        for end, name, default in zip((self.low, self.high), ("low", "high"), whole, strict=True):
            end.setRange(*whole)
            end.setValue(round(min(max(float(crop.get(name, default)), whole[0]), whole[1])))
        self.ranges.setText(str(crop.get("ranges", "")))
        self.region.blockSignals(True)
        self.region.setBounds(whole)
        self.region.setRegion((self.low.value(), self.high.value()))
        self.region.blockSignals(False)
        for role, box in self.boxes.items():
            chosen = "+".join(str(step) for step in steps if step.kind.role == role)
            if box.findData(chosen) < 0:
                box.addItem(chosen, chosen)
            box.setCurrentIndex(box.findData(chosen))
        self.meaning.setText("\n\n".join(f"{step.name}: {tr(step.kind.summary)}" for step in steps))
        self.spectra.show_plot(result[0])
        self.preview.show_plot(result[1])
