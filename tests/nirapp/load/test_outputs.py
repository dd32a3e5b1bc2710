"""No output may take the place of an input or a record."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from chemometrics.plots import Plot
from nirapp.gui.plots import ExportablePlot, save_plot
from nirapp.messages import InputError
from nirapp.tasks.load import load


@pytest.fixture
def lab(run, tmp_path, monkeypatch, calibration_file):
    monkeypatch.chdir(tmp_path)
    shutil.copy(calibration_file, "m.h5")
    run("measure", "s.h5", "--device", "mock", "--fruit", 5, "--lot", "L1")
    Path("d/monday").mkdir(parents=True)
    run("export", "s.h5", "-o", "d/monday/spectra.csv")
    Path("d/r.csv").write_text("sample,moisture\n1,20\n")
    Path("d/readme.txt").write_text("Measured on Monday.")


@pytest.mark.parametrize(
    "command",
    [
        "predict m.h5 d -o d/monday/spectra.csv",
        "predict m.h5 d -o d/monday/../r.csv",
        "export d -o d/readme.txt",
        "export d/monday/*.csv -o d/monday/spectra.csv",
        "validate m.h5 s.h5 --references d/r.csv --report d/r.csv",
        "calibrate s.h5 --target moisture --references d/r.csv -o new.h5 --report d/r.csv",
        "study s.h5 --target moisture --references d/r.csv -o d/r.csv",
        "monitor m.h5 s.h5 --report s.h5",
        "lot m.h5 s.h5 --lot L1 --certificate m.h5",
    ],
)
def test_an_input_is_never_replaced(lab, run, command):
    target = Path(command.split()[-1])
    before = target.read_bytes()
    outcome = run(*command.split())
    assert (outcome.status, "not overwritten" in outcome.err) == (2, True)
    assert target.read_bytes() == before


def test_results_in_the_data_folder_can_be_written_again(lab, run):
    assert [run("predict", "m.h5", "d", "-o", "d/results.csv").status for _ in "12"] == [0, 0]


def test_records_are_never_replaced(lab, run, private_home):
    lot = ("lot", "m.h5", "s.h5", "--lot", "L1")
    number = run(*lot, "--dispute", "L1.zip", "--certificate", "c.pdf", "--json").json[
        "certificate"
    ]
    issued = Path("c.pdf").read_bytes()
    for name in ("L1.zip", "s.h5.journal", private_home / "history.sqlite"):
        assert run(*lot, "--dispute", name).status == run("export", "s.h5", "-o", name).status == 2
    assert run(*lot, "--dispute", "x", "--certificate", "x").status == 2
    run(*lot, "--max", 50, "--certificate", "c.pdf")
    assert (private_home / f"certificates/{number}.pdf").read_bytes() == issued


def test_a_plot_never_replaces_a_table_that_the_window_has_read(lab, qtbot):
    load("d")
    qtbot.addWidget(view := ExportablePlot())
    view.show_plot(Plot("Spectra", "", "", ()))
    with pytest.raises(InputError, match="not overwritten"):
        save_plot(view, Path("d/monday/spectra.csv"))


def test_the_null_device_takes_an_export(lab, run):
    assert run("export", "s.h5", "-o", os.devnull).status == 0
    assert not Path(os.devnull).is_file()


@pytest.mark.skipif(os.name != "posix", reason="needs file-size limits")
@pytest.mark.parametrize("limit", [2000, 20_000])
def test_a_workbook_on_a_full_disk_is_a_disk_fault(lab, limit):
    import resource

    done = subprocess.run(
        [sys.executable, "-m", "nirapp", "export", "s.h5", "-o", "s.xlsx"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (done.returncode, "Traceback" in done.stderr) == (3, False)
    assert not Path("s.xlsx").exists()
