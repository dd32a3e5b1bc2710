"""A week of a packing plant, through the real window."""

import os
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest
import time_machine
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from benchmarks.window import settle
from nirapp.gui.dialogs import FormDialog
from nirapp.records.targets import Target
from nirapp.tasks.keeping.settings import LabSettings, change_settings
from nirapp.tasks.lots.issuing import stored_pdf
from nirapp.tasks.versions import add_calibration

MONDAY = datetime(2031, 3, 3, 12, tzinfo=UTC)
FRUIT = 6
SHIFT_THAT_IS_KILLED = """
import os, sys, time, time_machine
from pathlib import Path
from benchmarks.window import settle
from nirapp.gui.window import MainWindow
from nirapp.qt import start_qt
from nirapp.tasks.workspace import Workspace
time_machine.travel(float(sys.argv[1])).start()
start_qt(needs_display=False)
sys.modules["nirapp.gui.bench.worker"].LONGEST_LIVE_MS = 0
window = MainWindow(Workspace(), real_time=False)
settle(window)
before = len(window.bench.measured)
while len(window.bench.measured) < before + 2 or not window.bench.view.kept_points:
    window.bench.advance()
    settle(window)
os._exit(9)
"""


class Plant:
    def __init__(self, window, qtbot, press):
        self.window, self.bench, self.qtbot, self.press = window, window.bench, qtbot, press
        window.office.timer.stop()  # it follows the real clock, and could back up Friday too early

    def wait(self):
        settle(self.window)

    def page(self, name):
        page = self.window.show_page(name)
        self.window.activateWindow()
        self.wait()
        return page

    def dialog(self):
        (dialog,) = [one for one in self.window.findChildren(FormDialog) if one.isVisible()]
        return dialog, dialog.findChildren(QLineEdit), dialog.findChildren(QComboBox)

    def define(self, name, **limits):
        self.page("lots").products.edit(None)
        dialog, fields, boxes = self.dialog()
        fields[0].setText(name)
        for line, (property_, (low, high)) in enumerate(limits.items()):
            boxes[line].setCurrentIndex(boxes[line].findText(property_, Qt.MatchFlag.MatchContains))
            fields[1 + 2 * line].setText(low)
            fields[2 + 2 * line].setText(high)
        fields[-2].parent().setValue(FRUIT)
        dialog.accept()
        assert not dialog.isVisible(), dialog.banner.text()

    def start(self, product, lot, supplier):
        self.page("bench").ask_for_a_lot()
        dialog, (name, source), (products,) = self.dialog()
        products.setCurrentText(product)
        name.setText(lot)
        source.setText(supplier)
        self.qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Space)
        self.wait()

    def measure(self, fruit):
        wanted = len(self.bench.measured) + fruit
        for _ in range(20 + 5 * fruit):
            if len(self.bench.measured) < wanted:
                self.press(self.bench)
        assert len(self.bench.measured) == wanted, self.bench.banner.text()

    def finish(self):
        """Space alone measures what is lacking, and closes the lot."""
        for _ in range(60):
            if self.bench.view.choices.lot:
                self.press(self.bench)
        return self.bench.lot_card.decision.text()

    def register(self):
        page = self.page("lots")
        rows = page.table.rows
        lines = range(rows.rowCount())
        return [[rows.index(line, n).data() for n in range(rows.columnCount())] for line in lines]

    def answer(self, text):
        dialog, (field,), _ = self.dialog()
        field.setText(text)
        dialog.accept()
        self.wait()


@pytest.fixture
def clock():
    with time_machine.travel(MONDAY) as traveller:
        yield traveller


def test_a_week(
    clock, open_window, qtbot, press, tmp_path, monkeypatch, calibration, sugar_file, pdf_text
):
    monkeypatch.setattr("nirapp.gui.oven.page.confirm", lambda *_: True)
    # A mock that takes no time would leave the live view no rest.
    monkeypatch.setattr("nirapp.gui.bench.worker.LONGEST_LIVE_MS", 0)
    open_window = partial(open_window, real_time=False)
    plant = Plant(open_window(device="mock", operator="Li"), qtbot, press)
    lab, who = plant.window.workspace.lab, plant.window.workspace.who
    for folder in (lims := tmp_path / "lims", backups := tmp_path / "backups"):
        folder.mkdir()
    change_settings(lab, who, LabSettings("Test lab", str(lims), str(backups)))
    # The simulator's own method would keep real oven values off the chart.
    by_any_oven = replace(calibration, target=Target("moisture", "%"))
    by_any_oven.save(tmp_path / "moisture.h5")
    for path in (tmp_path / "moisture.h5", sugar_file):
        add_calibration(lab, who, path)
    plant.define("Grade A", moisture=("", "45"), sugar=("30", ""))
    plant.define("Extra dry", moisture=("", "8"))

    # Monday: a lot of each product.
    plant.start("Grade A", "M1", "North")
    assert plant.bench.check.isVisible() and not plant.bench.live.isVisible()
    plant.measure(2)
    assert plant.bench.lot_card.count.text().endswith(f"of {FRUIT}")
    assert plant.finish() == "Pass"
    plant.start("Extra dry", "M2", "South")
    assert not plant.bench.check.isVisible()
    assert plant.finish() == "Fail"

    # Tuesday: the shift changes in the middle of a lot, and the next one's program is killed.
    clock.shift(timedelta(1))
    plant.start("Grade A", "T1", "East")
    assert plant.bench.check.isVisible()
    plant.measure(2)
    clock.shift(timedelta(minutes=5))
    plant.bench.start_session(tmp_path / "late shift.h5")
    plant.bench.details.operator.setText("Wu")
    plant.wait()
    plant.measure(1)
    plant.window.shut_down()
    command = [sys.executable, "-c", SHIFT_THAT_IS_KILLED, str(datetime.now().timestamp() + 60)]
    killed = subprocess.run(command, cwd=Path(__file__).parents[3], env=os.environ, timeout=120)
    assert killed.returncode == 9
    clock.shift(timedelta(hours=1))
    plant = Plant(open_window(), qtbot, press)
    assert (plant.bench.view.choices.lot, len(plant.bench.measured)) == ("T1", 3)
    assert plant.bench.lot_card.count.text() == f"5 of {FRUIT}"
    assert plant.finish() == "Pass"

    # Wednesday: an oven value far from its reading holds the next lot until Thursday.
    clock.shift(timedelta(1))
    plant.start("Grade A", "W1", "North")
    plant.measure(FRUIT)
    plant.bench.send_to_oven()
    dialog, (_, _, empty, wet), _ = plant.dialog()
    empty.setText("20.000 g")
    wet.setText("ST,+0030.000  g")
    dialog.accept()
    oven = plant.page("oven")
    assert oven.table.rows.index(0, 2).data() == "W1"
    for _ in range(2):
        clock.shift(timedelta(hours=3))
        oven.dish.setText("1")
        oven.dry.setText("29.5")
        oven.record_dry()
    assert "5.00 % moisture" in oven.banner.text()
    card = plant.page("bench").lot_card
    assert card.decision.text().startswith("Held") and not card.finish.isEnabled()
    clock.shift(timedelta(hours=18))
    plant.page("maintain").monitor.acknowledge()
    plant.answer("The dish was swapped")
    plant.page("bench")
    assert plant.finish() == "Pass"

    # Friday: Monday's failed lot is reopened and gets more fruit.
    clock.shift(timedelta(1))
    failed = next(row for row in plant.register() if row[0] == "M2")
    plant.window.lots.table.selectRow(plant.register().index(failed))
    plant.window.lots.reopen()
    plant.answer("The supplier asked for more fruit")
    plant.start("Extra dry", "m2", "")
    assert plant.finish() == "Fail"
    plant.window.office.make_round()
    register = plant.register()
    assert {row[0]: (row[2], row[-2]) for row in register} == {
        "M1": ("North", "Closed"),
        "M2": ("South", "Closed"),
        "T1": ("East", "Closed"),
        "W1": ("North", "Closed"),
    }
    assert len(list(lims.glob("*.csv"))) == len(list(lims.glob("*.json"))) == 5
    numbers = {row[0]: row[-1] for row in register}
    pdfs = {number: stored_pdf(lab, number) for number in (*numbers.values(), failed[-1])}
    for lot, words in (("M2", failed[-1]), ("W1", "swapped"), ("T1", "Li, Wu")):
        assert words in pdf_text(lab.history.certificate_path(numbers[lot]))
    trail = lab.register.audit_trail()
    plant.window.shut_down()

    # The PC is gone, and with it the session that lay outside the lab's folder.
    (tmp_path / "late shift.h5").unlink()
    plant = Plant(open_window(tmp_path / "new PC"), qtbot, press)
    monkeypatch.setattr(
        "nirapp.gui.keeping.office.ask_open", lambda *_, **__: max(backups.iterdir())
    )
    plant.window.office.restore()
    plant.wait()
    restored = plant.window.workspace.lab
    assert plant.register() == register
    assert {number: stored_pdf(restored, number) for number in pdfs} == pdfs
    assert restored.register.audit_trail()[:-1] == trail[:-1]  # each ends with its own last act
    plant.window.lots.search.setText("T1")
    plant.wait()
    assert plant.window.lots.detail.fruit.rows.rowCount() >= FRUIT
    assert plant.page("oven").table.rows.rowCount() == 1
    assert plant.bench.view.product.name == "Extra dry"
