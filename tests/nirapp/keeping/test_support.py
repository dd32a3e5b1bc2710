import sys
import threading
import zipfile
from pathlib import Path

import pytest

import nirapp
from benchmarks.window import settle
from chemometrics.inference.models import Linear
from nirapp import qt
from nirapp.gui.about import About
from nirapp.records import files


def test_the_selftest_passes_and_leaves_nothing(run, qapp, private_home):
    assert [row["result"] for row in run("selftest").rows] == ["pass"] * 6
    assert list(private_home.iterdir()) == []


def test_it_fails_for_a_wrong_number_and_for_a_folder_that_cannot_be_made(
    run, qapp, tmp_path, monkeypatch
):
    right = Linear.__call__
    monkeypatch.setattr(Linear, "__call__", lambda *given: right(*given) + 0.5)
    (tmp_path / "file").touch()
    monkeypatch.setenv("NIRAPP_HOME", str(tmp_path / "file" / "lab"))
    outcome = run("selftest")
    assert (outcome.status, outcome.out.count(",fail,")) == (1, 3)


def test_a_support_file_has_the_log_and_no_measurement(
    run, open_window, private_home, tmp_path, monkeypatch
):
    run("measure", private_home / "s.h5", "--device", "mock", "--lot", "secret")
    (private_home / "nirapp.log").write_text("what went wrong")
    monkeypatch.setattr("nirapp.gui.keeping.office.ask_save", lambda *_: tmp_path / "help.zip")
    window = open_window()
    window.office.save_support_file()
    settle(window)
    with zipfile.ZipFile(tmp_path / "help.zip") as archive:
        assert sorted(archive.namelist()) == ["nirapp.log", "usb.txt", "versions.txt"]
        versions = archive.read("versions.txt").decode()
    assert f"nirapp {nirapp.__version__}" in versions and "seabreeze" in versions
    window.show_about()
    assert "LGPL" in window.findChild(About).notices.toPlainText()


def test_on_windows_qt_is_not_to_be_mended_with_apt(monkeypatch):
    monkeypatch.setattr(qt.sys, "platform", "win32")
    advice = str(qt._missing_library(ImportError("DLL load failed")))
    assert "Windows 10 version 1809" in advice and "apt-get" not in advice


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows keeps others from an open file")
def test_a_file_that_another_program_holds(run, fruit_file, tmp_path):
    (table := tmp_path / "today.csv").write_text("old")
    with table.open() as held:
        refused = run("export", fruit_file, "-o", table)
        assert (refused.status, "Close today.csv" in refused.err, held.read()) == (3, True, "old")
        threading.Timer(sum(files.PAUSES_S) / 3, held.close).start()
        files.write_atomically(table, [b"new"])
    assert (table.read_text(), list(Path(tmp_path).glob(".*"))) == ("new", [])
