"""What the operator enters: the fruit's details and the acquisition settings."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from instrument.acquisition import MAX_BOXCAR, MAX_SCANS, Settings
from nirapp.gui.widgets import Card, NumberEdit, button, column, form, label, row, spin, text_field
from nirapp.messages import tr
from nirapp.tasks.bench.machine import settings_of
from nirapp.tasks.bench.station import StationView
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.lots.products import MAX_POINTS
from nirapp.tasks.workspace import Workspace


class DetailsForm(Card):
    lot_changed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        preferences = workspace.preferences
        self.sample = text_field(tip=tr("Type or scan an id. Blank ids count up."))
        self.lot = text_field(preferences.lot)
        self.operator = text_field(preferences.operator)
        self.variety = text_field(preferences.variety, tr("optional"))
        self.temperature = NumberEdit(tr("Fruit °C"), placeholder=tr("optional"))
        self.notes = text_field(hint=tr("for this fruit"), length=1000)
        fields = form(
            (tr("&Id"), self.sample),
            (tr("&Lot"), self.lot),
            (tr("&Operator"), self.operator),
            (tr("Va&riety"), self.variety),
            (tr("Fruit °C"), self.temperature),
            (tr("&Notes"), self.notes),
        )
        super().__init__(tr("This fruit"), fields)
        self._workspace, self._lot = workspace, preferences.lot
        self.worded = (self.lot, self.operator, self.variety, self.notes)  # these need spaces
        for field in (self.lot, self.operator, self.variety):
            field.editingFinished.connect(self.confirm)

    def confirm(self) -> None:
        """Take what has been typed as meant."""
        operator, variety = self.operator.text().strip(), self.variety.text().strip()
        self._workspace.prefer(operator=operator, variety=variety)
        if (lot := self.lot.text().strip()) != self._lot:
            self._lot = lot
            self.lot_changed.emit(lot)

    def show_lot(self, view: StationView) -> None:
        """With a product, the lot is the one that was started."""
        if view.product or self.lot.isReadOnly():
            self._lot = view.choices.lot
            self.lot.setText(self._lot)
        self.lot.setReadOnly(view.product is not None)
        self.lot.setEnabled(view.product is None)

    def details(self) -> Details:
        self.confirm()
        degrees = self.temperature.value()
        return Details(
            sample=self.sample.text().strip(),
            lot=self._lot,
            notes=self.notes.text().strip(),
            temperature=math.nan if degrees is None else degrees,
            variety=self.variety.text().strip(),
        )

    def clear_used(self, sample: str, notes: str) -> None:
        """Keep what was already entered for the fruit after."""
        for field, used in ((self.sample, sample), (self.notes, notes)):
            if field.text().strip() == used:
                field.clear()


def _show(field: QSpinBox, value: int, *, is_free: bool = True) -> None:
    field.setEnabled(is_free)
    if field.value() != value:
        with QSignalBlocker(field):
            field.setValue(value)


class SettingsForm(Card):
    changed = Signal(object, int, int)  # the settings, points a fruit, and minutes until renewal

    def __init__(self, retake: Callable[[Step], None]) -> None:
        super().__init__(tr("Acquisition"))
        self.integration = spin(1, 1_599_999, 1, " ms", tr("How long each scan collects light."))
        self.scans = spin(1, MAX_SCANS, 1, tip=tr("Scans averaged for each reading."))
        self.boxcar = spin(0, MAX_BOXCAR, 0, tip=tr("Pixels averaged on each side: 3 means 7."))
        self.points = spin(1, MAX_POINTS, 1, tip=tr("Readings around each fruit's equator."))
        self.max_age = spin(1, 1440, 1, " min", tr("How long a dark and reference last."))
        fields = (
            (tr("Integration"), self.integration),
            (tr("Scans"), self.scans),
            (tr("Boxcar"), self.boxcar),
            (tr("Points"), self.points),
            (tr("Renew after"), self.max_age),
        )
        self.ruled = label(tr("The calibration's settings rule."), tone="faint", wrap=True)
        self.exposure = button(tr("Automatic exposure"), lambda: retake(Step.EXPOSURE))
        self.dark = button(tr("New dark"), lambda: retake(Step.DARK), tip="Ctrl+D")
        self.reference = button(tr("New reference"), lambda: retake(Step.REFERENCE), tip="Ctrl+T")
        self.own = QWidget()  # what a product rules
        self.own.setLayout(layout := column(form(*fields), self.ruled, self.exposure))
        layout.setContentsMargins(0, 0, 0, 0)
        self.unfolded = QCheckBox(tr("Show the settings and signal"))
        self.add(self.own, row(self.dark, self.reference), self.unfolded)
        for _, field in fields:
            field.valueChanged.connect(self._changed)

    def _changed(self) -> None:
        settings = Settings(self.integration.value(), self.scans.value(), self.boxcar.value())
        self.changed.emit(settings, self.points.value(), self.max_age.value())

    def show_view(self, view: StationView) -> None:
        settings = settings_of(view.calibrations, view.choices.settings)
        ruled = settings_of(view.calibrations, Settings(-1, -1, -1))  # −1 where it leaves one free
        _show(self.integration, settings.integration_ms, is_free=ruled.integration_ms < 0)
        _show(self.scans, settings.scans, is_free=ruled.scans < 0)
        _show(self.boxcar, settings.boxcar, is_free=ruled.boxcar < 0)
        _show(
            self.points,
            view.product.points if view.product else view.choices.points,
            is_free=not view.product,
        )
        _show(self.max_age, view.choices.max_age_minutes)
        self.ruled.setVisible(ruled.integration_ms >= 0)
        self.exposure.setEnabled(view.state is not None and ruled.integration_ms < 0)
        for control in (self.dark, self.reference):
            control.setEnabled(view.state is not None)
