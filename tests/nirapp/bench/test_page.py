import sys
import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from nirapp.gui.application import show_unexpected_errors
from nirapp.gui.dialogs import FormDialog
from nirapp.records.journal import read_session
from nirapp.records.rows import Fruit, Result
from tests.support.standin import driver_processes


def test_space_alone_leads_from_dark_to_a_moisture_reading(
    open_window, press, calibration_file, qtbot
):
    window = open_window(device="mock", calibration=str(calibration_file))
    page = window.bench
    assert page.top.simulated.isVisible()
    assert not page.settings.scans.isEnabled()
    press(page, 5)
    (result,) = read_session(page.view.session)[Result]
    assert page.result.value.text() == f"{result.predicted:.1f} %"
    assert page.table.rows.rowCount() == 1
    qtbot.waitUntil(lambda: "Provisional" in page.live.estimate.text())
    page.lot.high.setText("25,5")
    page.lot.high.editingFinished.emit()
    qtbot.waitUntil(lambda: not page.live.estimate.text())
    qtbot.waitUntil(lambda: page.lot.decision.text() == "Measure more samples")


def test_a_scanned_id_undo_and_restart(open_window, press, settle, qtbot, monkeypatch):
    window = open_window(device="mock", scans=2, operator="Li")
    page = window.bench
    press(page, 2)
    for key in ["Q", "7", Qt.Key.Key_Return]:
        qtbot.keyClick(QApplication.focusWidget(), key)
    press(page, 9)
    assert page.result.verdict.text() == "✓ Stored"
    monkeypatch.setattr("nirapp.gui.bench.page.confirm", lambda *_: True)
    page.undo()
    settle(page)
    window.shut_down()
    again = open_window().bench
    assert [entry.fruit.sample for entry in again.measured] == ["Q7", "Q8"]
    assert (again.state.settings.scans, again.details.operator.text()) == (2, "Li")


def test_the_calibration_comes_back_on_restart(open_window, settle, calibration_file, calibration):
    window = open_window()
    window.open_path(calibration_file)
    settle(window.bench)
    window.shut_down()
    assert open_window().bench.view.calibration.id == calibration.id


def test_a_double_press_takes_one_step(open_window, settle):
    page = open_window(device="mock", scans=8).bench
    page.advance()
    page.advance()
    settle(page)
    assert page.state.step == "reference"


def test_space_in_a_note_is_a_space(open_window, press):
    page = open_window(device="mock").bench
    page.details.notes.setFocus()
    press(page)
    assert (page.details.notes.text(), page.state.step) == (" ", "dark")


def test_the_live_view_shows_each_quantity(open_window, press, qtbot):
    page = open_window(device="mock", scans=2).bench
    press(page, 2)
    for index, name in enumerate(["Counts", "Reflectance", "Absorbance"]):
        page.live.quantity.setCurrentIndex(index)
        qtbot.waitUntil(lambda name=name: page.live.view.plot.y_label == name)
    assert "-20.0 °C" in page.live.temperature.text()


def test_a_pulled_cable_loses_no_point(open_window, press, standin, qtbot):
    window = open_window(scans=4)
    page = window.bench
    press(page)
    press(page, 3, standin)
    standin.show(0, "unplug")
    qtbot.waitUntil(lambda: page.state is None)
    assert (page.banner.code, driver_processes()) == ("disconnected", [])
    press(page)
    assert (page.banner.code, page.state) == ("no_device", None)
    standin.show(0)
    press(page)
    press(page, 4, standin)
    (fruit,) = read_session(page.view.session)[Fruit]
    assert not fruit.simulated


def test_refreshing_during_live_view_harms_nothing(open_window, standin, settle, qtbot):
    page = open_window(device="NQ25A0001").bench
    opened = standin.commands().count("05 00")
    page.refresh_devices()
    settle(page)
    frames = page.live.frames
    qtbot.waitUntil(lambda: page.live.frames > frames + 3)
    assert standin.commands().count("05 00") == opened


def test_quitting_does_not_wait_for_a_very_long_exposure(open_window, standin, qtbot):
    window = open_window(device="NQ25A0001", integration_ms=1_000_000)
    window.bench.advance()
    qtbot.waitUntil(lambda: standin.commands()[-1] == "09")
    started = time.monotonic()
    window.shut_down()
    assert time.monotonic() - started < 60  # of 1,000 s
    assert not driver_processes()


def test_from_the_bench_through_the_oven(open_window, press, monkeypatch):
    monkeypatch.setattr("nirapp.gui.oven.page.confirm", lambda _, asked: asked.code == "too_soon")
    window = open_window(device="mock", scans=2)
    press(window.bench, 5)
    window.bench.send_to_oven()
    dialog = window.findChild(FormDialog)
    _, _, empty, wet = dialog.findChildren(QLineEdit)
    empty.setText("20")
    dialog.accept()
    assert dialog.banner.code == "typed_no_number"
    wet.setText("30,0")
    dialog.accept()
    oven = window.show_page("oven")
    for grams in ("27.501", "27.5"):
        oven.dish.setText("1")
        oven.dry.setText(grams)
        oven.record_dry()
    assert "25.00 % moisture" in oven.banner.text()


def test_a_certificate_from_the_window(
    open_window, press, qtbot, calibration_file, tmp_path, monkeypatch, pdf_text
):
    page = open_window(device="mock", calibration=str(calibration_file), points=1, lot="L7").bench
    press(page, 4)
    monkeypatch.setattr("nirapp.gui.bench.page.ask_save", lambda *_: tmp_path / "lot.pdf")
    page.issue_certificate()
    qtbot.waitUntil(lambda: not page.saving.busy, timeout=30_000)
    assert "L7" in pdf_text(tmp_path / "lot.pdf")


def test_an_unexpected_error_is_shown_and_logged(open_window, qtbot, monkeypatch, private_home):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    opened = []
    monkeypatch.setattr(
        "nirapp.gui.window.QDesktopServices.openUrl", lambda url: not opened.append(url)
    )
    window = open_window()
    show_unexpected_errors(window)
    window.bench.submit(lambda station: 1 / 0)
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None)
    window.log_action.trigger()
    assert "ZeroDivisionError" in window.findChild(QMessageBox).text()
    assert "ZeroDivisionError" in (private_home / opened[0].fileName()).read_text()


@pytest.mark.parametrize("place", ["table", "setting"])
def test_a_scanner_is_heard_wherever_one_clicked(open_window, press, qtbot, place):
    page = open_window(device="mock", scans=2, points=1).bench
    press(page, 3)
    (page.table if place == "table" else page.settings.points).setFocus()
    for key in ["J", "9", Qt.Key.Key_Return]:
        qtbot.keyClick(QApplication.focusWidget(), key)
    press(page)
    assert page.measured[-1].fruit.sample == "J9"


def test_a_mistyped_limit_withholds_decision_and_certificate(
    open_window, press, settle, calibration_file
):
    page = open_window(device="mock", calibration=str(calibration_file), points=1, lot="L7").bench
    press(page, 3)
    for text, is_sound in (("30", True), ("2o", False), ("280", False), ("20", True)):
        page.lot.high.setText(text)
        page.lot.high.editingFinished.emit()
        settle(page)
        press(page)
        assert bool(page.lot.decision.text()) == page.lot.certificate.isEnabled() == is_sound


def test_a_fruit_is_no_reference_after_a_pulled_cable_or_a_restart(
    open_window, press, settle, standin, qtbot
):
    def reference_on_a_fruit(page):
        press(page, 1, standin)
        standin.show_for("point")
        press(page)
        return page.banner.code

    window = open_window(scans=4)
    page = window.bench
    press(page)
    press(page, 6, standin)
    standin.show(0, "unplug")
    qtbot.waitUntil(lambda: page.state is None)
    assert "Points kept of this fruit: 1" in page.guide.instruction.text()
    page.redo_point()
    settle(page)
    assert page.banner.code == "disconnected"
    standin.show(0)
    press(page)
    assert reference_on_a_fruit(page) == "not_the_tile"
    window.shut_down()
    page = open_window().bench
    assert reference_on_a_fruit(page) == "not_the_tile"
    for _ in range(2):  # the way to say that the lamp was changed
        page.toggle_connection()
        settle(page)
    assert reference_on_a_fruit(page) == "tile_changed"  # its shape is still asked about


def test_enter_leads_through_the_weighing_dialog(open_window, press, settle, qtbot):
    window = open_window(device="mock", scans=2, points=1)
    press(window.bench, 3)
    window.bench.send_to_oven()
    dialog = window.findChild(FormDialog)
    for text in ("14", "20.1", "29.4"):
        qtbot.keyClicks(dialog.focusWidget(), text)
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    settle(window.bench)
    assert "Dish 14 holds 1" in window.bench.banner.text()


def test_a_question_is_answered_by_its_buttons_and_no_tick_sits_under_a_wet_fruit(
    open_window, press, settle, calibration_file
):
    page = open_window(device="mock", calibration=str(calibration_file), limit_high=12.0).bench
    press(page, 5)
    assert "Above the limit of 12" in page.result.limit.text()
    assert not {"✓", "OK"} & set(page.result.verdict.text().split())
    page.submit(lambda station: setattr(station.device.operator, "prepare", lambda *_: None))
    page.submit(
        lambda station: station.device.spectrometer.show(
            np.nan_to_num(station.ledger.last_points[-1]).clip(0, 1)
        )
    )
    press(page, 6)
    assert (len(page.measured), page.banner.code) == (1, "same_fruit_again")
    page.answers.no.click()
    settle(page)
    assert (page.state.done, page.answers.isVisible()) == ((False,) * 3, False)
