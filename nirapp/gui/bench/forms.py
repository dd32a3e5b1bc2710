"""What the operator enters: the fruit's details and the acquisition settings."""

import math
from collections.abc import Callable

from PySide6.QtCore import Signal

from instrument.acquisition import MAX_BOXCAR, MAX_SCANS
from nirapp.gui.widgets import Card, NumberEdit, button, form, label, row, spin, text_field
from nirapp.messages import tr
from nirapp.records.calibration import Calibration
from nirapp.tasks.bench.machine import MAX_POINTS, State
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.workspace import Preferences

REMEMBERED = ("lot", "operator", "variety")


class DetailsForm(Card):
    changed = Signal()

    def __init__(self, preferences: Preferences) -> None:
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
        self._preferences = preferences
        self.worded = (self.lot, self.operator, self.variety, self.notes)  # these need spaces
        for name in REMEMBERED:
            getattr(self, name).editingFinished.connect(self._remember)

    def _remember(self) -> None:
        entered = {name: getattr(self, name).text().strip() for name in REMEMBERED}
        if any(getattr(self._preferences, name) != text for name, text in entered.items()):
            vars(self._preferences).update(entered)
            self.changed.emit()

    def details(self) -> Details:
        self._remember()
        degrees = self.temperature.value()
        words = {
            name: getattr(self, name).text().strip() for name in ("sample", "notes", *REMEMBERED)
        }
        return Details(**words, temperature=math.nan if degrees is None else degrees)

    def clear_used(self, sample: str, notes: str) -> None:
        """Keep what was already entered for the fruit after."""
        for field, used in ((self.sample, sample), (self.notes, notes)):
            if field.text().strip() == used:
                field.clear()


class SettingsForm(Card):
    changed = Signal()

    def __init__(self, preferences: Preferences, retake: Callable[[Step], None]) -> None:
        super().__init__(tr("Acquisition"))
        self._preferences = preferences
        self.fields = {
            "integration_ms": spin(
                1, 1_599_999, 1, " ms", tr("How long each scan collects light.")
            ),
            "scans": spin(1, MAX_SCANS, 1, tip=tr("Scans averaged for each reading.")),
            "boxcar": spin(0, MAX_BOXCAR, 0, tip=tr("Pixels averaged on each side: 3 means 7.")),
            "points": spin(1, MAX_POINTS, 1, tip=tr("Readings around each fruit's equator.")),
            "max_age_minutes": spin(1, 1440, 1, " min", tr("How long a dark and reference last.")),
        }
        names = (tr("Integration"), tr("Scans"), tr("Boxcar"), tr("Points"), tr("Renew after"))
        self.ruled = label(tr("The calibration's settings rule."), tone="faint", wrap=True)
        self.exposure = button(tr("Automatic exposure"), lambda: retake(Step.EXPOSURE))
        self.dark = button(tr("New dark"), lambda: retake(Step.DARK), tip="Ctrl+D")
        self.reference = button(tr("New reference"), lambda: retake(Step.REFERENCE), tip="Ctrl+T")
        self.add(form(*zip(names, self.fields.values(), strict=True)), self.ruled, self.exposure)
        self.add(row(self.dark, self.reference))
        self.show_state(None, None)
        for name, field in self.fields.items():
            field.valueChanged.connect(lambda value, name=name: self._change(name, value))

    def _change(self, name: str, value: int) -> None:
        setattr(self._preferences, name, value)
        self.changed.emit()

    def show_state(self, state: State | None, calibration: Calibration | None) -> None:
        for name, field in self.fields.items():
            known = getattr(calibration.inputs, name, math.nan) if calibration else math.nan
            value = getattr(self._preferences, name) if math.isnan(known) else int(known)
            field.setEnabled(math.isnan(known))
            if field.value() != value:
                field.blockSignals(True)
                field.setValue(value)
                field.blockSignals(False)
        is_free = self.fields["integration_ms"].isEnabled()
        self.ruled.setVisible(not is_free)
        self.exposure.setEnabled(state is not None and is_free)
        for control in (self.dark, self.reference):
            control.setEnabled(state is not None)
