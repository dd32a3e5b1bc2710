"""A column keeps its meaning from the file to the calibration, whatever it is called."""

from datetime import datetime

import numpy as np
import pytest

import nirapp
from nirapp.records.targets import Target
from tests.support.commands import write_table
from tests.support.spectra import mixtures

X, Y = mixtures(40, 12)
AXIS = 1000 + 10 * np.arange(12)
IDS = [f"s{number}" for number in range(40)]
CALIBRATE = ("--target", "fat", "--recipe", "pls", "-o", "m.h5", "--json")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(name="t.csv", spectra=X, **columns):
    return write_table(name, AXIS, spectra, **{"sample": IDS, "fat": Y} | columns)


@pytest.mark.parametrize("heading", ["temperature", "Temperature (°C)", "temp", "温度"])
@pytest.mark.parametrize("through_a_session", [False, True])
def test_replicates_at_two_temperatures_get_their_mean(run, heading, through_a_session):
    twice = {"sample": np.repeat(IDS, 2), "fat": Y.repeat(2), heading: [20, 20.1] * 40}
    data = table(spectra=X.repeat(2, axis=0), **twice)
    if through_a_session:
        run("import", data := "s.h5", "t.csv")
    run("calibrate", data, *CALIBRATE)
    assert nirapp.Calibration.load("m.h5").facts.temperatures == pytest.approx((20.05, 20.05))
    assert len(run("predict", "m.h5", data).rows) == 40
    warm = run("predict", "m.h5", table("warm.csv", **{heading: [30] * 40})).rows
    assert any("temperature" in row["reason"] for row in warm)


@pytest.mark.parametrize("heading", ["batch", "Batch No.", "LOT", "批号"])
def test_a_batch_is_the_lot(run, heading):
    run("import", "s.h5", table(**{heading: [f"B{n // 8}" for n in range(40)]}))
    assert run("info", "s.h5", "--json").json["n_lots"] == 5
    assert run("calibrate", "s.h5", *CALIBRATE).json["split"] == "lots"
    assert len(run("export", "t.csv", "--where", "lot=b1").rows) == 8
    assert heading in run("export", "t.csv").rows[0]


@pytest.mark.parametrize("heading", ["group", "fat_group"])
def test_a_column_of_treatments_is_ordinary_text(run, heading):
    plain = run("calibrate", table(), *CALIBRATE).json
    run("import", "s.h5", table(**{heading: ["control", "treated"] * 20}))
    for data in ("t.csv", "s.h5"):
        facts = run("calibrate", data, *CALIBRATE).json
        assert (facts["n_test"], facts["rmsecv"]) == (
            plain["n_test"],
            pytest.approx(plain["rmsecv"]),
        )
        assert run("export", data).rows[1][heading] == "treated"


@pytest.mark.parametrize(
    ("in_table", "in_sheet"),
    [("Moisture (%)", "moisture"), ("水分", "Moisture %"), ("moisture", "MC"), ("Oil (%)", "oil")],
)
def test_one_property_under_two_headings_is_one_and_a_conflict_is_listed(run, in_table, in_sheet):
    table(**{in_table: ["", *Y[1:]]})
    write_table("sheet.csv", [], [[]] * 3, sample=IDS[:3], **{in_sheet: [9, Y[1], 33]})
    run("import", "s.h5", "t.csv")
    imported = run("import", "s.h5", "--references", "sheet.csv").err
    assert "added: 1. Already there: 1." in imported
    assert "another value, which was kept: s2." in imported
    attached = nirapp.read("t.csv", references="sheet.csv")
    assert "another value, which was kept: s2." in str(attached.notes[-1])
    for dataset in (nirapp.read("s.h5"), attached):
        assert len(dataset.references) == 2
        assert list(dataset.numbers(in_sheet)) == list(dataset.numbers(in_table)) == [9, *Y[1:]]


def test_two_columns_that_may_both_be_moisture_are_never_pooled(run):
    run("import", "s.h5", table(water=Y + 5, moisture=Y))
    for dataset in (nirapp.read("t.csv"), nirapp.read("s.h5")):
        assert (dataset.numbers("moisture")[0], dataset.numbers("water")[0]) == (Y[0], Y[0] + 5)


@pytest.mark.parametrize("column", ["lot", "sample", "variety", "plot"])
@pytest.mark.parametrize("labels", [("2026.10", "2026.1"), ("007", "7")])
def test_labels_are_text(run, column, labels):
    table(spectra=X[:2], **{column: labels})
    for wanted in labels:
        assert [
            row[column] for row in run("export", "t.csv", "--where", f"{column}={wanted}").rows
        ] == [wanted]


def test_a_lot_is_never_found_by_its_value_but_a_measurement_is(run):
    table(spectra=X[:2], lot=["007", "8"], fat=[5, 6])
    assert run("export", "t.csv", "--where", "lot=7").status == 2
    assert len(run("export", "t.csv", "--where", "fat=5.0").rows) == 1


def test_rows_of_one_method_can_be_picked_and_survive_an_export(run):
    table(fat_method=["a", "b"] * 20)
    assert run("calibrate", "t.csv", *CALIBRATE, "--where", "fat_method=b").json["method"] == "b"
    run("import", "s.h5", "t.csv")
    run("export", "s.h5", "-o", "out.csv")
    assert set(nirapp.read("out.csv").references) == {Target("fat", method=m) for m in "ab"}


@pytest.mark.parametrize(
    "columns",
    [
        {"time": ["2026-08-20T08:15:00", "2026-09-03 14:00"]},
        {"Date": ["20/08/2026 08:15", "03/09/2026 14:00"]},
        {"timestamp": ["8/20/2026 8:15 AM", "9/3/2026 2:00 PM"]},
        {"time": ["20 Aug 2026 08:15", "Sep 3, 2026 14:00"]},
        {"时间": ["2026年8月20日 8:15", "2026/9/3 下午2:00"]},
        {"date": ["20.08.26", "03.09.26"], "time": ["08:15", "14:00:00"]},
        {"date": ["46254.34375", "46268.583333333"]},
    ],
)
def test_times_as_people_write_them(run, columns):
    run("import", "s.h5", table(spectra=X[:2], **columns))
    expected = [datetime(2026, 8, 20, 8, 15), datetime(2026, 9, 3, 14)]
    assert list(nirapp.read("t.csv").info.time) == list(nirapp.read("s.h5").info.time) == expected


def test_dates_that_could_be_either_way_round_are_asked_about(run):
    table(spectra=X[:2], date=["03/04/2026", "05/04/2026"])
    assert "--dates dmy|mdy" in run("export", "t.csv").err
    assert run("export", "t.csv", "--dates", "mdy").rows[1]["date"] == "2026-05-04"
    table(spectra=X[:2], date=["13/04/2026", "04/13/2026"])
    assert "Write them all one way" in run("export", "t.csv").err


def test_a_time_that_is_no_date_stays_the_users_own_column(run):
    run("import", "s.h5", table(spectra=X[:2], time=["1.5", "3"], date=["2026-08-20"] * 2))
    dataset = nirapp.read("s.h5")
    assert (list(dataset.numbers("time")), dataset.info.time[0]) == (
        [1.5, 3],
        datetime(2026, 8, 20),
    )


def test_measuring_into_a_session_of_unstated_spectra_is_refused(run, fruit_file):
    fruit = nirapp.read(fruit_file).averaged()
    write_table("t.csv", fruit.axis, fruit.values[:2], sample="ab", simulated=["true"] * 2)
    run("import", "s.h5", "t.csv")
    outcome = run("measure", "s.h5", "--device", "mock")
    assert (outcome.status, "not stated" in outcome.err) == (2, True)
    assert len(run("export", "s.h5").rows) == 2
    run("import", "stated.h5", "t.csv", "--given", "reflectance")
    assert run("measure", "stated.h5", "--device", "mock").status == 0
