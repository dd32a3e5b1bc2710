"""Folders, patterns, copies and sheets as the sources of a calibration and of its validation."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import nirapp
from nirapp.records.calibration import Calibration
from nirapp.records.request import ReadOptions
from nirapp.tasks.load import load
from nirapp.tasks.load.sheets import attach, read_sheet
from nirapp.tasks.load.stamps import stamp
from tests.support.commands import write_table

BUILD = ("--target", "moisture", "--recipe", "snv+pls", "--test", "none", "-o", "x.h5")


@pytest.fixture
def fruit(fruit_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows, target = load(fruit_file).averaged().with_target("moisture")
    return rows, rows.references[target].values


def sheet(path, **columns):
    return write_table(Path(path), [], [[]] * len(columns["sample"]), **columns)


@pytest.mark.parametrize("data", ["ov", "ov/*.txt"])
def test_a_folder_or_pattern_is_calibrated_on(run, fruit, data):
    rows, moisture = fruit
    Path("ov").mkdir()
    names = [f"{a}{b}fruit" for a in "abcde" for b in "abcdef"]
    for name, spectrum in zip(names, rows.values, strict=False):
        np.savetxt(f"ov/{name}.txt", np.c_[rows.axis, spectrum], fmt="%.6f", delimiter="\t")
    sheet("ov/ref.csv", sample=names, moisture=moisture)
    outcome = run("calibrate", data, "--references", "ov/ref.csv", *BUILD)
    assert outcome.status == 0, outcome.err
    facts = Calibration.load(Path("x.h5")).facts
    assert (facts.file_count, [n for n, _ in facts.files[:2]]) == (31, ["ref.csv", "aafruit.txt"])
    assert nirapp.calibrate(data, "moisture", recipe="snv+pls", references="ov/ref.csv")
    assert "too few new" in run("validate", "x.h5", data, "--references", "ov/ref.csv").err
    before = stamp([Path(data)])
    Path("ov/aafruit.txt").unlink()
    assert stamp([Path(data)]) != before


@pytest.mark.parametrize(
    ("built", "tried", "prefix"),
    [(12, 4, "new"), (4, 12, "new"), (12, 3, "new"), (12, 3, ""), (12, 2, "")],
)
def test_rounding_does_not_make_training_samples_new(run, fruit, built, tried, prefix):
    rows, moisture = fruit

    def table(name, decimals, part, prefix=""):
        spectra, ids = rows.values[part].round(decimals), prefix + rows.samples[part]
        columns = {
            "moisture": moisture[part].round(decimals - 1),
            "quantity": ["reflectance"] * 220,
        }
        return write_table(name, rows.axis, spectra, sample=ids, **columns)

    assert run("calibrate", table("a.csv", built, slice(150)), *BUILD).status == 0
    outcome = run("validate", "x.h5", table("b.csv", tried, slice(150), prefix))
    assert (outcome.status, "150 are identical" in outcome.err) == (2, True), outcome.out
    facts = run("validate", "x.h5", table("c.csv", tried, slice(220), prefix), "--json").json
    assert (facts["n"], facts["n_identical"]) == (70, 150)


@pytest.mark.parametrize(("cell", "basis"), [("dry", "dry"), ("干基", "干基"), ("Wet", "")])
def test_a_basis_column_qualifies_the_moisture(fruit, cell, basis):
    path = sheet("ref.csv", sample=["a", "b"], Moisture=[30, 33], Basis=[cell] * 2)
    read = read_sheet(path, ReadOptions())
    assert [(one.basis, one.is_dry_basis()) for one in read.references] == [(basis, bool(basis))]
    assert any(note.code == "basis_read" for note in read.notes) == bool(basis)
    rows = fruit[0]
    plain = write_table("sp.csv", rows.axis, rows.values[:2], sample="ab", moisture=[23, ""])
    assert len(attach(load(plain), read).references) == (2 if basis else 1)


def test_a_copy_of_the_spectra_is_named_as_the_cause(run, fruit):
    rows, moisture = fruit
    write_table("sp.csv", rows.axis, rows.values[:20], sample=rows.samples)
    shutil.copy("sp.csv", "sp - Copy.csv")
    sheet("ref.csv", sample=rows.samples[:20], moisture=moisture)
    outcome = run("calibrate", "sp.csv", "sp - Copy.csv", "--references", "ref.csv", *BUILD)
    assert "Leave out any copy" in outcome.err
