"""Evidence against a calibration holds its lots, in whatever form it reached the lab."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QComboBox

import nirapp
from nirapp.gui.dialogs import FormDialog
from nirapp.records.history import OvenCheck
from nirapp.records.rows import Fruit
from nirapp.records.targets import Target
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.lab_checks import LabValues
from nirapp.tasks.review.corrections import Corrections
from tests.support.commands import write_table

OVEN = "oven at 105 °C to constant weight"


@pytest.fixture
def lot(run, tmp_path, monkeypatch, calibration_file):
    """The rows of a lot that passes."""
    monkeypatch.chdir(tmp_path)
    run("product", "A", "--calibration", calibration_file, "--limit", "moisture=:40")
    options = ("--device", "mock", "--seed", 1, "--fruit", 6, "--operator", "Li")
    rows = run("measure", "s.h5", "--product", "A", "--lot", "L1", *options).rows
    assert decision(run) == "pass"
    return rows


def decision(run):
    return run("lots", "--lot", "L1").rows[0]["decision"]


def dry(run, rows, error, *options, heading="moisture"):
    values = [float(row["predicted"]) - error + 0.01 * n for n, row in enumerate(rows)]
    ids = [row["sample"] for row in rows]
    sheet = write_table("oven.csv", [], [[]] * len(rows), sample=ids, **{heading: values})
    return run("import", "s.h5", "--references", sheet, *options)


def test_values_in_other_words_that_disagree_hold_a_pass(run, lot, calibration_file):
    assert "whether these are the same method" in dry(run, lot, -8, "--method", OVEN).err
    closing = run("close", "L1", "--operator", "Li")
    assert (closing.status, decision(run), "differently named" in closing.err) == (1, "held", True)
    assert "--same-method" in run("validate", calibration_file, "s.h5").err

    charted = run("monitor", calibration_file, "--same-method")
    assert ",L1,6,-8.025," in charted.out
    validated = run("validate", calibration_file, "s.h5", "--json")
    assert validated.json["bias"] == pytest.approx(-8, abs=0.05)
    run("monitor", calibration_file, "--other-method", "105")
    assert decision(run) == "held"
    run("monitor", calibration_file, "--acknowledge", "the balance was wrong")
    assert decision(run) == "pass"
    assert {"same method", "other method"} <= {row["what"] for row in run("audit").rows}


def test_values_in_other_words_that_agree_hold_nothing(run, lot, calibration_file):
    dry(run, lot, 0, "--method", OVEN)
    asked = run("monitor", calibration_file)
    assert (asked.status, asked.rows, OVEN in asked.err) == (0, [], True)
    assert decision(run) == "pass"
    assert OVEN in run("monitor", calibration_file, "--same-method", "vacuum").err
    assert OVEN not in run("monitor", calibration_file, "--other-method").err


def test_values_on_a_dry_basis_are_never_compared(run, lot, calibration_file):
    assert "cannot be compared" in dry(run, lot, -8, "--basis", "dry basis").err
    assert run("monitor", calibration_file, "--same-method").status == 2
    assert decision(run) == "pass"


def test_the_window_asks_about_another_method(open_window, qtbot, calibration_file, calibration):
    window = open_window(device="mock", calibration=str(calibration_file))
    check = OvenCheck("f", 1, "7", None, "L0", "", 4.0, OVEN)
    window.workspace.lab.history.record_oven_checks(calibration.id, [check])
    window.bench.reload()
    qtbot.waitUntil(lambda: "differently named" in window.bench.alarm.text())
    monitor = window.show_page("maintain").monitor
    monitor.methods.click()
    dialog = monitor.findChild(FormDialog)
    dialog.findChild(QComboBox).setCurrentIndex(1)
    dialog.accept()
    qtbot.waitUntil(lambda: "action limit" in window.bench.alarm.text())
    assert [point.error for point in monitor.chart.points] == [4.0]


@pytest.mark.parametrize(("bias", "tolerance", "expected"), [(3, 9, "held"), (0, 0.001, "pass")])
def test_a_failed_validation_holds_a_pass(run, lot, calibration_file, bias, tolerance, expected):
    run("simulate", "new.h5", "--fruit", 30, "--seed", 5)
    fruit = nirapp.read("new.h5").averaged()
    predicted = nirapp.predict(calibration_file, fruit).predicted
    values = predicted - bias + [0.1, -0.1] * 15
    table = write_table("new.csv", fruit.axis, fruit.values, sample=fruit.samples, moisture=values)
    failed = run("validate", calibration_file, table, "--tolerance", tolerance)
    assert (failed.status, "passes no lot" in failed.err) == (1, expected == "held")
    assert decision(run) == expected
    run("monitor", calibration_file, "--acknowledge", "the sheet was of another lot")
    run("validate", calibration_file, table)
    assert decision(run) == "pass"


def test_a_file_imported_into_two_sessions_counts_once(run, lot, fruit_file):
    fruit = nirapp.read(fruit_file).averaged()
    about = {"sample": fruit.samples[:3], "lot": ["L1"] * 3, "simulated": ["true"] * 3}
    table = write_table("three.csv", fruit.axis, fruit.values[:3], **about)
    for name in ("a.h5", "b.h5"):
        assert run("import", name, table, "--given", fruit.quantity).status == 0
    assert run("lots", "--lot", "L1").rows[0]["n"] == "9"


def test_a_quick_look_names_a_certificate_that_says_otherwise(run, lot, calibration_file):
    run("product", "A", "--limit", "moisture=:10")
    run("close", "L1", "--operator", "Li")
    looked = run("lot", calibration_file, "s.h5", "--lot", "L1", "--min", 10)
    assert "whose decision was: Fail" in looked.err


def test_undoing_the_fruit_lifts_no_hold(run, lot):
    dry(run, lot[-1:], -12, "--method", OVEN)
    fruit = Lab().read(Path("s.h5"))[Fruit]["id"][-1]
    Corrections(Lab(), Actor.named(), Path("s.h5")).toggle_fruit([fruit], "undone")
    assert decision(run) == "held"


def test_a_lots_own_values_hold_it_under_any_calibration(run, lot, fruit_file):
    dry(run, lot, -8)
    run("calibrate", fruit_file, "--target", "moisture", "--recipe", "snv+pls", "-o", "pls.h5")
    looked = run("lot", "pls.h5", "s.h5", "--lot", "L1", "--max", 40, "--json")
    assert looked.json["decision"] == "held"
    run("calibrate", fruit_file, "--target", "moisture", "--recipe", "sg1+pls", "-o", "sg.h5")
    run("product", "A", "--calibration", "sg.h5")
    assert (run("close", "L1").status, decision(run)) == (1, "held")
    run("monitor", "sg.h5", "s.h5", "--acknowledge", "the dishes were mixed up")
    assert decision(run) == "pass"


def test_no_acknowledgement_passes_a_lot_that_the_oven_puts_over_its_limit(
    run, lot, calibration_file
):
    dry(run, lot, -16)
    run("monitor", calibration_file, "--acknowledge", "Cleaned the tile")
    closing = run("close", "L1")
    assert (closing.status, decision(run), ",closed," in closing.out) == (1, "contradicted", True)
    assert run("dispute", "L1", "-o", "L1.zip").status == run("info", "L1.zip").status == 0


def test_a_dish_that_is_still_drying_counts_for_what_it_has_lost(run, lot):
    fruit = [word for row in lot for word in ("--sample", row["sample"])]
    assert run("oven", "s.h5", *fruit, "--dish", 1, "--empty", 20, "--wet", 30).status == 0
    assert decision(run) == "pass"
    assert run("oven", "s.h5", "--dish", 1, "--dry", 25.9).status == 0
    assert decision(run) == "contradicted"


def test_a_rejected_fruit_counts_once_it_has_a_lab_value():
    results = [
        SimpleNamespace(fruit=name, predicted=value, verdict=verdict)
        for name, value, verdict in (("a", 24, "ok"), ("b", 9, "rejected"), ("c", 7, "rejected"))
    ]
    assert LabValues({"b": 45}, {"a": 20}).mean_with(results) == (24 + 45) / 2


@pytest.fixture
def harvest(run, lot, calibration_file):
    """Write new samples whose lab values lie this much above their readings."""
    run("simulate", "new.h5", "--fruit", 30, "--seed", 5)
    fruit = nirapp.read("new.h5").averaged()
    values = nirapp.predict(calibration_file, fruit).predicted + [0.1, -0.1] * 15
    ids = [f"n{number}" for number in range(30)]
    return lambda by: write_table(
        f"new{by}.csv", fruit.axis, fruit.values, sample=ids, moisture=values + by
    )


def test_a_product_passes_nothing_on_the_version_that_was_off(run, harvest, calibration_file):
    run("validate", calibration_file, harvest(5))
    adjusted = run("adjust", calibration_file, harvest(5), "-o", "v2.h5")
    assert "still use the version that was off, so their lots are held: A." in adjusted.err
    assert run("monitor", calibration_file, "--acknowledge", "Adjusted").status == 1
    assert decision(run) == "held"
    run("product", "A", "--calibration", "v2.h5")
    assert decision(run) == "pass"
    assert run("monitor", calibration_file, "--acknowledge", "Kept for old stock").status == 0


def test_an_adjustment_that_corrects_nothing_keeps_the_alarm(run, harvest, calibration_file):
    run("validate", calibration_file, harvest(5))
    run("adjust", calibration_file, harvest(0.3), "--method", "bias", "-o", "v2.h5")
    run("product", "A", "--calibration", "v2.h5")
    assert decision(run) == "held"


def test_a_copy_is_not_validated_on_its_own_samples(run, lot, calibration_file, fruit_file):
    run("export", calibration_file, "-o", "copy.h5")
    own = run("validate", calibration_file, fruit_file, "--json").json["n_identical"]
    assert run("validate", "copy.h5", fruit_file, "--json").json["n_identical"] == own > 100


def test_a_limit_with_its_digits_swapped_is_remarked_on(run, lot):
    assert "typed correctly" in run("product", "A", "--limit", "moisture=:82").err
    assert "typed correctly" not in run("product", "A", "--limit", "moisture=:28").err


@pytest.mark.parametrize(
    ("heading", "error", "expected"),
    [
        ("moisture %wb", -8, "held"),
        ("Moisture_wb", -8, "held"),
        ("Moisture 105C", -8, "held"),
        ("Moisture 105C", 0, "pass"),
        ("Moisture (% d.b.)", -45, "contradicted"),  # 71 % of the dry matter is 41.5 % of the fruit
        ("Moisture (% d.b.)", -35, "pass"),
        ("Moisture loss", -30, "pass"),
    ],
)
def test_moisture_counts_under_any_heading(run, lot, heading, error, expected):
    assert dry(run, lot, error, heading=heading).status == 0
    assert decision(run) == expected


def test_a_moisture_is_converted_between_the_bases():
    wet, on_dry = Target("moisture", "%"), Target("Moisture (% d.b.)", "% d.b.")
    assert (wet.converted(100, on_dry), on_dry.converted(20, wet)) == (50, 25)


def test_a_dish_that_is_already_wetter_than_its_reading_holds_the_lot(run, lot):
    run("oven", "s.h5", "--sample", 1, "--dish", 1, "--empty", 20, "--wet", 30)
    run("oven", "s.h5", "--dish", 1, "--dry", 26.7)
    closing = run("close", "L1")
    assert (decision(run), "Finish drying them first" in closing.err) == ("held", True)


def test_values_on_an_exported_copy_count_for_the_lot(run, lot):
    run("export", "s.h5", "-o", "x.csv")
    run("import", "x.h5", "x.csv")
    ids = [row["sample"] for row in lot]
    sheet = write_table("o.csv", [], [[]] * 6, sample=ids, moisture=range(42, 48))
    run("import", "x.h5", "--references", sheet)
    assert decision(run) == "contradicted"


def test_values_under_a_mistyped_heading_are_said_to_check_nothing(run, lot):
    assert "do not check the readings of moisture" in dry(run, lot, -8, heading="Moisure").err
    assert "do not check" not in dry(run, lot, 0).err
