"""A lot is judged on all of its fruit, whatever is done to its files, names and calibration."""

import json
import shutil
from pathlib import Path

import pytest

from nirapp.messages import InputError
from nirapp.records.labels import name_key
from nirapp.records.rows import Fruit, Point
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.review.corrections import Corrections


@pytest.fixture
def lab(lab_commands):
    return lab_commands


def correcting(name):
    return Corrections(Lab(), Actor("Wu"), Path(name))


def ids(name, table=Fruit):
    return Lab().read(Path(name))[table]["id"].tolist()


def refusal(run, lot):
    outcome = run("close", lot)
    assert outcome.status == 2, outcome.out
    return outcome.err


def counted(row):
    return len(Lab().register.certificate(row["certificate"]).details["fruit"])


@pytest.mark.parametrize("index_deleted", ["never", "before", "after"])
def test_a_new_session_under_an_old_name_hides_no_fruit(lab, run, private_home, index_deleted):
    lab.measure("today.h5", "K")
    Path("today.h5").rename("monday.h5")
    if index_deleted == "before":
        (private_home / "index.sqlite").unlink()
    lab.measure("today.h5", "other")
    if index_deleted == "after":
        (private_home / "index.sqlite").unlink()
    assert "today.h5 no longer holds" in refusal(run, "K")
    assert lab.close("other")["decision"] == "pass"
    run("sessions", "monday.h5")
    assert counted(lab.close("K")) == 6


def test_fruit_measured_into_such_a_lot_are_kept_and_pass_nothing(lab, run):
    lab.measure("today.h5", "K")
    Path("today.h5").rename("monday.h5")
    lab.measure("today.h5", "K")
    assert len(ids("today.h5")) == 6
    assert lab.lots()[0]["decision"] != "pass"
    assert "without all of its fruit" in refusal(run, "K")
    run("sessions", "monday.h5")
    assert counted(lab.close("K")) == 12


def test_nor_does_a_session_that_is_left_empty(lab, run):
    lab.measure("today.h5", "K")
    lab.measure("other.h5", "K")
    Path("today.h5").rename("monday.h5")
    Lab().open(Path("today.h5"), Lab().read(Path("monday.h5")).axis).close()
    assert "without all of its fruit" in refusal(run, "K")
    run("sessions", "monday.h5")
    assert counted(lab.close("K")) == 12


def test_an_older_copy_over_a_session_is_noticed_even_in_a_restored_lab(lab, run, monkeypatch):
    lab.measure("s.h5", "K")
    shutil.copy("s.h5", "old.h5")
    lab.measure("s.h5", "K")
    shutil.copy("old.h5", "s.h5")
    assert "no longer holds" in refusal(run, "K")
    run("backup", "lab.zip")
    with monkeypatch.context() as patch:
        patch.setenv("NIRAPP_HOME", str(Path("restored").absolute()))
        run("restore", "lab.zip")
        assert "no longer holds" in refusal(run, "K")
    run("sessions", "s.h5", "--forget", "s.h5", "--reason", "The later fruit are lost")
    assert counted(lab.close("K")) == 6


def test_an_older_copy_undoes_no_correction(lab, run):
    lab.measure("s.h5", "K")
    lab.measure("s.h5", "typo", fruit=2)
    shutil.copy("s.h5", "old.h5")
    correcting("s.h5").move_to_lot(ids("s.h5")[6:], "K", "Mistyped")
    shutil.copy("old.h5", "s.h5")
    assert "no longer holds" in refusal(run, "K")
    correcting("s.h5").move_to_lot(ids("s.h5")[6:], "K", "Mistyped")
    assert counted(lab.close("K")) == 8


def test_a_copy_without_samples_stays_under_its_models_alarm(lab, run):
    lab.measure("s.h5", "K")
    lab.raise_an_alarm()
    for source, copy in ((lab.calibration, "copy.h5"), ("copy.h5", "again.h5")):
        assert run("export", source, "-o", copy).status == 0
        assert run("product", "A", "--calibration", copy).status == 0
        assert lab.lots("--lot", "K")[0]["decision"] == lab.close("K")["decision"] == "held"
    run("monitor", "again.h5", "--acknowledge", "Wrong dishes")
    assert lab.close("K")["decision"] == "pass"


def test_the_certificate_names_fruit_that_were_moved_out(lab, pdf_text):
    lab.measure("s.h5", "K", fruit=7)
    lab.measure("late.h5", "K", fruit=2)
    correcting("late.h5").move_to_lot(ids("late.h5"), "X", "Wrong crate")
    there_and_back = correcting("s.h5").move_to_lot(ids("s.h5")[:1], "X", "A slip")
    correcting("s.h5").undo(there_and_back.rows)
    assert counted(lab.close("K", "-o", "K.pdf")) == 7
    text = " ".join(pdf_text("K.pdf").split())
    assert text.count("(moved to the lot X: Wrong crate)") == 2
    assert "A slip" not in text


def test_a_closed_lots_fruit_cannot_be_changed_until_it_is_reopened(lab, run):
    lab.measure("s.h5", "K", fruit=8)
    lab.measure("s.h5", "open", fruit=1)
    own, fix = ids("s.h5"), correcting("s.h5")
    earlier = fix.toggle_fruit(own[:1], "Bruised")
    lab.close("K")
    changes = (
        lambda: fix.undo(earlier.rows),
        lambda: fix.move_to_lot(own[1:2], "open", "why"),
        lambda: fix.move_to_lot(own[-1:], " k", "why"),
        lambda: fix.relabel(own[2], "new", "", "why"),
        lambda: fix.toggle_fruit(own[3:4], "why"),
        lambda: fix.toggle_point(ids("s.h5", Point)[0], "why"),
    )
    for change in changes:
        with pytest.raises(InputError, match="Reopen it first"):
            change()
    run("reopen", "K", "--reason", "Corrections")
    assert all(change().rows for change in changes)


def test_a_correction_in_a_copy_does_not_decide_the_lot(lab, run):
    lab.measure("s.h5", "K", fruit=8)
    shutil.copy("s.h5", "copy.h5")
    notes = correcting("copy.h5").toggle_fruit(ids("s.h5")[:1], "A trial").notes
    assert [note.code for note in notes] == ["copies_disagree"]
    assert lab.lots()[0]["decision"] != "pass"
    assert "different corrections" in refusal(run, "K")
    assert not correcting("s.h5").toggle_fruit(ids("s.h5")[:1], "Bruised").notes
    assert counted(lab.close("K")) == 7


def test_a_busier_copy_does_not_undo_a_correction(lab, run):
    lab.measure("s.h5", "K")
    lab.measure("s.h5", "typo", fruit=1)
    shutil.copy("s.h5", "copy.h5")
    correcting("s.h5").move_to_lot(last := ids("s.h5")[-1:], "K", "Mistyped")
    for _ in range(2):
        correcting("copy.h5").toggle_fruit(last, "A trial")
    assert "different corrections" in refusal(run, "K")
    run("sessions", "--forget", "copy.h5", "--reason", "A trial")
    assert counted(lab.close("K")) == 7


@pytest.mark.parametrize("is_moved", [False, True])
def test_the_original_is_corrected_freely_wherever_it_is(lab, run, is_moved):
    lab.measure("s.h5", "K", fruit=8)
    (shutil.move if is_moved else shutil.copy)("s.h5", "other.h5")
    run("sessions", "other.h5")
    name = "other.h5" if is_moved else "s.h5"
    assert not correcting(name).toggle_fruit(ids(name)[:1], "Bruised").notes
    assert counted(lab.close("K")) == 7


def test_width_and_runs_of_spaces_make_no_other_lot(lab):
    for name in ("L 2", "l  2", "\uff2c\u3000\uff12"):
        lab.measure("s.h5", name, fruit=2)
    assert [row["lot"] for row in lab.lots()] == ["L 2"]
    assert counted(lab.close("l 2")) == 6
    assert name_key("L2") != name_key("L 2")


def test_an_acknowledgement_is_printed_once(lab, run, pdf_text):
    lab.measure("s.h5", "K")
    lab.raise_an_alarm()
    lab.raise_an_alarm("more checks.h5")
    run("monitor", lab.calibration, "--acknowledge", "Wrong dishes")
    lab.close("K", "-o", "K.pdf")
    assert " ".join(pdf_text("K.pdf").split()).count("Wrong dishes") == 1


def test_the_lims_learns_which_certificate_is_superseded(lab, run):
    Path("lims").mkdir()
    run("lab", "--lims", "lims")
    lab.measure("s.h5", "K")
    first = lab.close("K")["certificate"]
    run("reopen", "K", "--reason", "Again")
    sent = (Path("lims", f"{one}.json") for one in (first, lab.close("K")["certificate"]))
    assert [json.loads(path.read_bytes())[0]["supersedes"] for path in sent] == [None, first]


def test_calibrating_again_from_the_same_data_escapes_no_alarm(lab, run):
    run("simulate", "fruit.h5")
    for name, recipe in (("m.h5", "snv+pls"), ("twin.h5", "snv+pls"), ("other.h5", "msc+pls")):
        run("calibrate", "fruit.h5", "--target", "moisture", "--recipe", recipe, "-o", name)
    run("product", "A", "--calibration", "m.h5")
    lab.measure("s.h5", "K")
    lab.raise_an_alarm()
    for name, decision in (("other.h5", "held"), ("twin.h5", "held")):
        assert run("product", "A", "--calibration", name).status == 0
        assert lab.lots("--lot", "K")[0]["decision"] == decision
    run("monitor", "twin.h5", "--acknowledge", "Wrong dishes")
    assert lab.close("K")["decision"] == "pass"
