import pytest
from PySide6.QtWidgets import QLineEdit, QMessageBox

from nirapp.gui.dialogs import FormDialog
from nirapp.records.calibration import Calibration
from nirapp.records.history import OvenCheck
from nirapp.tasks.bench.simulate import simulate
from nirapp.tasks.load import load
from tests.support.commands import write_table


@pytest.fixture
def window(open_window, calibration_file):
    return open_window(device="mock", calibration=str(calibration_file), points=1, lot="L1")


def test_a_new_harvest_is_guided_to_a_new_version(
    window, qtbot, tmp_path, monkeypatch, calibration, pdf_text
):
    page = window.show_page("maintain")
    simulate(tmp_path / "harvest.h5", 60, seed=9)
    fruit = load(tmp_path / "harvest.h5").averaged()
    spectra = write_table(
        tmp_path / "harvest.csv", fruit.axis, fruit.values, sample=[f"n{n}" for n in range(60)]
    )
    page.adjust.choose([spectra])
    qtbot.waitUntil(lambda: not page.adjust.job.busy, timeout=60_000)
    assert page.adjust.banner.code == "oven_these", page.adjust.banner.text()
    wanted = [page.adjust.table.rows.cells(row)[0] for row in range(20)]
    values = [fruit.numbers("moisture")[int(sample[1:])] + 2.5 for sample in wanted]
    sheet = write_table(tmp_path / "oven.csv", [], [[]] * 20, sample=wanted, moisture=values)
    for panel in (page.validate, page.adjust):
        panel.choose([spectra])
        panel.attach(sheet)
        qtbot.waitUntil(lambda panel=panel: not panel.job.busy, timeout=60_000)
    assert not page.validate.validation.tests["bias"].passed
    assert page.adjust.banner.code == "adjusted"
    assert "simulated" in page.adjust.differences.header.text().lower()
    monkeypatch.setattr("nirapp.gui.maintain.validate.ask_save", lambda *_: tmp_path / "v.pdf")
    monkeypatch.setattr("nirapp.gui.maintain.adjust.ask_save", lambda *_: tmp_path / "v2.h5")
    page.validate.report.click()
    page.adjust.save.click()
    qtbot.waitUntil(
        lambda: not (page.validate.saving.busy or page.adjust.saving.busy), timeout=30_000
    )
    assert "Fail" in pdf_text(tmp_path / "v.pdf")
    assert Calibration.load(tmp_path / "v2.h5").parent == calibration.id
    first, second = (page.list.rows.cells(row) for row in range(2))
    assert ("Fail" in first[2], "↳ v2" in second[0]) == (True, True)


def test_an_alarm_shows_at_the_bench_until_it_is_dealt_with(window, qtbot, calibration):
    bench, history = window.bench, window.workspace.lab.history
    history.record_oven_checks(calibration.id, [OvenCheck("f", 1, "7", None, "L0", "", 4.0)])
    bench.reload()
    qtbot.waitUntil(lambda: bench.alarm.code == "alarm")
    monitor = window.show_page("maintain").monitor
    monitor.mark("fibre")
    assert "Fibre changed" in monitor.plot.header.text()
    monitor.settle.click()
    dialog = monitor.findChild(FormDialog)
    dialog.findChild(QLineEdit).setText("new fibre")
    dialog.accept()
    qtbot.waitUntil(lambda: not bench.alarm.code)


def test_the_instrument_check(window, qtbot, monkeypatch):
    monkeypatch.setattr("nirapp.tasks.maintain.instrument_check.TILE_SECONDS", 1)
    panel = window.show_page("maintain").instrument
    for _ in range(4):
        panel.go.click()
        qtbot.waitUntil(panel.go.isEnabled, timeout=20_000)
    assert (panel.banner.code, panel.table.rows.rowCount()) == ("first_check", 5)


def test_one_click_packs_a_dispute_file_and_opening_it_verifies(
    window, qtbot, tmp_path, monkeypatch
):
    while not window.bench.measured:
        window.bench.advance()
        qtbot.waitUntil(lambda: not window.bench.worker.pending)
    monkeypatch.setattr("nirapp.gui.bench.page.ask_save", lambda *_: tmp_path / "L1.zip")
    window.bench.lot.dispute.click()
    qtbot.waitUntil(lambda: not window.bench.saving.busy, timeout=30_000)
    window.open_path(tmp_path / "L1.zip")
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None, timeout=30_000)
    assert "was reproduced" in window.findChild(QMessageBox).text()
