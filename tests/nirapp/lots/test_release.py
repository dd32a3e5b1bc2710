"""No lot is released on part of its fruit, during an alarm, or against an earlier certificate."""

import json
import shutil
from pathlib import Path

import pytest

from nirapp.records.history import Kind
from nirapp.tasks.lab import Lab
from nirapp.tasks.review.table import Content, lot_summary
from tests.support.lab import rows_of


@pytest.fixture
def lab(lab_commands):
    return lab_commands


def words(pdf_text, path):
    return " ".join(pdf_text(path).split())


def test_a_pass_after_a_raised_limit_names_the_fail(lab, run, pdf_text):
    lab.limit(12)
    lab.measure("s.h5", "L1")
    failed = lab.close("L1")
    lab.limit(40)
    assert "is closed" in run("close", "L1").err
    assert "is closed" in lab.measure("s.h5", " l1 ").err
    assert lab.lots() == [failed]
    assert run("reopen", "L1", "--reason", " ").status == 2
    assert run("reopen", "L1", "--reason", "The contract says 40", "--operator", "Wu").status == 0
    passed = lab.close("L1", "-o", "second.pdf")
    assert (failed["decision"], passed["decision"]) == ("fail", "pass")
    named = f"supersedes certificate {failed['certificate']}, whose decision was: Fail"
    assert named in words(pdf_text, "second.pdf")
    trail = run("audit").rows
    assert any("moisture=:12" in one["old"] and "moisture=:40" in one["new"] for one in trail)
    assert ("Wu", "The contract says 40") in [(one["who"], one["why"]) for one in trail]


def test_so_does_one_that_has_no_product(lab, run, pdf_text):
    lab.measure("s.h5", "L1", product="")
    quick = ("lot", lab.calibration, "s.h5", "--lot", "L1", "--json")
    failed = run(*quick, "--max", 12, "--certificate", "first.pdf").json
    run(*quick, "--max", 40, "--certificate", "second.pdf")
    assert f"supersedes certificate {failed['certificate']}" in words(pdf_text, "second.pdf")


def test_a_lot_has_its_fruit_from_every_session_and_each_once(lab, run):
    measured = lab.measure("early.h5", "L1", fruit=4).rows + lab.measure("late.h5", "l1 ").rows
    shutil.copy("early.h5", "copy.h5")
    run("merge", "early.h5", "late.h5", "-o", "both.h5")
    assert run("sessions", "copy.h5").status == 0
    assert "4 other fruit" in run("lot", lab.calibration, "late.h5", "--lot", "L1").err
    closed = lab.close("L1")
    accepted = [float(row["predicted"]) for row in measured if row["verdict"] != "rejected"]
    assert int(closed["n"]) == len(accepted) > 6
    assert float(closed["mean"]) == pytest.approx(sum(accepted) / len(accepted))


def test_a_lot_is_not_judged_while_one_of_its_sessions_is_away(lab, run):
    lab.measure("early.h5", "L1")
    lab.measure("late.h5", "L1")
    Path("early.h5").rename("moved.h5")
    refused = run("close", "L1")
    assert (refused.status, "early.h5" in refused.err) == (2, True)
    run("sessions", "moved.h5")
    assert int(lab.close("L1")["n"]) > 6


def test_no_pass_while_a_session_that_was_never_indexed_is_away(lab, run, private_home):
    lab.measure("early.h5", "L1")
    lab.measure("late.h5", "L1")
    Path("early.h5").unlink()
    (private_home / "index.sqlite").unlink()
    assert "No pass can be certified" in run("close", "L1").err
    run("sessions", "--forget", "early.h5", "--reason", "A trial")
    assert lab.close("L1")["decision"] == "pass"


def test_a_pass_is_held_during_an_alarm_and_later_names_it(lab, run, pdf_text):
    lab.measure("s.h5", "L1")
    lab.measure("s.h5", "L2", product="")
    lab.raise_an_alarm()
    outcome = run("close", "L1", "-o", "L1.pdf")
    (held,) = rows_of(outcome)
    assert (outcome.status, held["decision"], held["state"]) == (1, "held", "open")
    assert not Path("L1.pdf").exists()
    quick = run("lot", lab.calibration, "s.h5", "--lot", "L2", "--max", 40, "--json")
    assert (quick.status, quick.json["decision"]) == (1, "held")
    run("monitor", lab.calibration, "--acknowledge", "Wrong dishes", "--operator", "Wu")
    assert lab.lots("--lot", "L1")[0]["decision"] == "pass"
    assert run("close", "L1", "-o", "L1.pdf").status == 0
    assert "acknowledged by Wu" in words(pdf_text, "L1.pdf")


def test_a_pass_is_held_after_a_failed_check_but_a_fail_is_not(lab):
    lab.measure("s.h5", "L1")
    Lab().history.record(Kind.INSTRUMENT_CHECK, "mock", {"passed": False})
    assert lab.close("L1")["decision"] == "held"
    lab.limit(12)
    assert lab.close("L1")["state"] == "closed"


def test_a_lot_with_too_few_fruit_stays_open(lab, run):
    run("product", "A", "--fruit", 10)
    lab.measure("s.h5", "L1")
    row = lab.close("L1")
    assert (row["decision"], row["state"], row["certificate"]) == ("more", "open", "")


def test_every_property_must_pass_and_has_its_own_limits(lab, run, sugar_file):
    calibrations = ("--calibration", lab.calibration, "--calibration", sugar_file)
    run("product", "B", *calibrations, "--limit", "moisture=:40", "--limit", "Sugar=90:")
    rows = lab.measure("s.h5", "L1", product="B").rows
    assert [row["property"] for row in rows] == ["moisture", "sugar"] * 6
    outcome = run("close", "L1")
    judged = [(r["property"], r["low"], r["high"], r["decision"]) for r in rows_of(outcome)]
    assert judged == [("moisture", "", "40", "pass"), ("sugar", "90", "", "fail")]
    assert outcome.status == 1


def test_a_sugar_calibration_takes_neither_the_limit_nor_the_column_of_moisture(
    open_window, press, settle, qtbot, calibration_file, sugar_file
):
    window = open_window(device="mock", calibration=str(calibration_file), limit_high=30.0)
    bench = window.bench
    press(bench, 5)
    bench.use_calibration(sugar_file)
    settle(bench)
    assert (bench.view.choices.limits.high, bench.lot.high.text()) == (None, "")
    press(bench, 3)
    page = window.show_page("review")
    page.open([bench.view.session])
    qtbot.waitUntil(lambda: page.review is not None)
    means = lot_summary(page.review, page.table.columns).means
    by_property = {one.letter: one.cells[0] for one in means if one.content == Content.PREDICTION}
    assert by_property == {
        one.result.property: pytest.approx(one.result.predicted) for one in bench.measured
    }


def test_a_known_name_with_another_supplier_is_never_pooled_unasked(lab):
    lab.measure("s.h5", "L1", "--supplier", "North", fruit=1)
    assert "--same-lot" in lab.measure("s.h5", "L1", "--supplier", "South", fruit=1).err
    assert [(row["supplier"], row["n"]) for row in lab.lots()] == [("North", "1")]
    lab.measure("s.h5", "L1", "--supplier", "South", "--same-lot", fruit=1)
    assert [(row["supplier"], row["n"]) for row in lab.lots()] == [("South", "2")]


def test_a_closed_lot_is_frozen_and_reprints_the_same_bytes(lab, run):
    lab.measure("s.h5", "L1")
    closed = lab.close("L1", "-o", "issued.pdf")
    lab.limit(12)
    assert run("certificate", closed["certificate"].lower(), "-o", "again.pdf").status == 0
    assert Path("again.pdf").read_bytes() == Path("issued.pdf").read_bytes()
    assert lab.lots() == [closed]


@pytest.mark.parametrize("damage", ["deleted", "emptied"])
def test_the_index_is_rebuilt_with_the_same_answers(lab, run, private_home, damage):
    for session, lot in (("a.h5", "L1"), ("a.h5", "L2"), ("b.h5", "L2"), ("b.h5", "L3")):
        lab.measure(session, lot, "--supplier", "North")
    lab.measure("b.h5", "loose", product="")
    lab.close("L1")
    run("oven", "b.h5", "--sample", 1, "--dish", 4, "--empty", 20, "--wet", 30)
    questions = (["lots"], ["lots", "--supplier", "north"], ["oven"], ["audit"])
    before = [run(*question).rows for question in questions]
    index = private_home / "index.sqlite"
    index.unlink() if damage == "deleted" else index.write_bytes(b"")
    assert [run(*question).rows for question in questions] == before
    assert [len(rows) for rows in before[:3]] == [4, 3, 1]


def test_a_lot_waits_while_the_lims_folder_is_away(lab, run):
    (folder := Path("lims")).mkdir()
    run("lab", "--lims", folder)
    lab.measure("s.h5", "L1")
    folder.rmdir()
    outcome = run("close", "L1")
    assert (outcome.status, "sent later" in outcome.err) == (0, True)
    folder.mkdir()
    (row,) = lab.lots()
    number = row["certificate"]
    assert sorted(path.name for path in folder.iterdir()) == [f"{number}.csv", f"{number}.json"]
    assert (folder / f"{number}.csv").read_text() == run("lots").out


@pytest.mark.parametrize("name", ["=SUM(A1)", "<b>若羌</b> & Co", '@x,"y"', "007"])
def test_names_stay_text_in_every_file(lab, run, pdf_text, name):
    (folder := Path("lims")).mkdir()
    run("lab", "--lims", folder, "--name", f"Lab {name}")
    lab.measure("s.h5", "L1", "--supplier", name, "--operator", name)
    row = lab.close("L1", "--operator", name, "-o", "L1.pdf")
    in_a_cell = f"'{name}" if name[0] in "=@" else name
    assert row["supplier"] == run("audit").rows[-1]["who"] == in_a_cell
    sent = folder / row["certificate"]
    assert json.loads(sent.with_suffix(".json").read_bytes())[0]["supplier"] == name
    assert sent.with_suffix(".csv").read_text("utf-8-sig") == run("lots").out
    latin = name.split("若")[0]  # a font for the rest may not be installed
    assert pdf_text("L1.pdf").count(latin) >= 4  # the lab, the supplier and two people
