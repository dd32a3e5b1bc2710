import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QImage

from tests.support.commands import write_table
from tests.support.spectra import mixtures

FIGURES = {
    *("hidden-size-correlation", "hidden-size-error", "fitness", "predicted", "si-pls-intervals"),
    *("spectra-raw", "spectra-snv", "spectra-msc", "spectra-vn"),
    *("ga-pls-frequency", "ga-pls-error", "spa-error", "spa-wavelengths"),
}


@pytest.fixture
def study(run, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = mixtures(30, 10)
    data = write_table(Path("small.csv"), range(1000, 1100, 10), X, fat=y)
    return lambda *options: run("study", data, "--target", "fat", "--generations", 1, *options).rows


def test_the_study_has_every_table_with_the_spread_of_its_repeats(study, pdf_text):
    rows = study()
    expected = {"activations": 9, "hidden_sizes": 36, "models": 32, "selectors": 22}
    assert Counter(row["comparison"] for row in rows) == expected
    repeats = [float(row["rmsecv"]) for row in rows[:3]]
    assert float(rows[0]["rmsecv_sd"]) == pytest.approx(np.std(repeats, ddof=1), rel=1e-2)
    selectors = [row for row in rows if row["comparison"] == "selectors"]
    assert selectors[0]["variables"] == "10" and selectors[-1]["recipe"].endswith("pls")
    report = pdf_text("small-study.pdf")
    for words in ("nirapp's form", "Highest", "Variables", "±", "Chosen intervals", "RMSEP"):
        assert words in report
    assert "Hidden neurons" in report.rpartition("Plots")[2]  # an axis label, as text
    if shutil.which("pdfimages"):
        assert (
            len(subprocess.check_output(["pdfimages", "-list", "small-study.pdf"]).splitlines())
            == 2
        )


def test_as_published_it_says_so_on_every_figure(study):
    rows = study("--published", "--figures", "for the paper")
    assert all("published=1" in row["recipe"] for row in rows if "elm" in row["recipe"])
    folder = Path("for the paper")
    assert {one.name for one in folder.iterdir()} == {
        f"{name}.{kind}" for name in FIGURES for kind in ("svg", "png", "csv")
    }
    for name in FIGURES:
        assert "as published" in (folder / f"{name}.csv").read_text("utf-8-sig")
        assert "<image" not in (folder / f"{name}.svg").read_text("utf-8")
    assert QImage(str(folder / "predicted.png")).dotsPerMeterX() == round(600 / 0.0254)
    used = next(
        row["variables"] for row in rows if "spa(" in row["recipe"] and "pls" not in row["recipe"]
    )
    assert (folder / "spa-wavelengths.csv").read_text("utf-8-sig").count(": Chosen,") == int(used)
