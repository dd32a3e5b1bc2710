import shutil
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import time_machine

from nirapp.tasks.bench.steps import Details
from nirapp.tasks.keeping.backup import daily_backup
from nirapp.tasks.lab import Lab
from tests.support.bench import WHO


@pytest.fixture
def lab(lab_commands):
    lab_commands.measure("s.h5", "L1")
    return lab_commands


@pytest.fixture
def move_house(monkeypatch, tmp_path):
    return lambda name: monkeypatch.setenv("NIRAPP_HOME", str(tmp_path / name))


def test_no_number_is_used_again_after_a_restore(lab, run, move_house):
    lab.measure("s.h5", "L2")
    assert run("backup", "lab.zip").status == 0
    first = lab.close("L1")["certificate"]
    Path("s.h5").unlink()
    move_house("restored")
    assert run("restore", "lab.zip").status == 0
    assert len({first, lab.close("L2")["certificate"], lab.close("L1")["certificate"]}) == 3


def test_a_backup_has_the_fruit_of_a_bench_that_is_measuring(lab, run, rig, move_house):
    rig.standards()
    rig.bench.details = Details(lot="L2")
    rig.fruit()
    assert run("backup", "lab.zip").status == 0
    rig.fruit()
    move_house("restored")
    run("restore", "lab.zip")
    assert lab.lots("--lot", "L2")[0]["n"] == "1"


def test_a_lab_that_holds_anything_is_never_restored_over(lab, run):
    run("backup", "lab.zip")
    closed = lab.close("L1")
    assert (run("restore", "lab.zip").status, lab.lots()) == (2, [closed])


def test_a_changed_backup_restores_nothing(lab, run, move_house):
    run("backup", "lab.zip")
    with zipfile.ZipFile("lab.zip") as good, zipfile.ZipFile("bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, good.read(name) + b"x" * name.endswith("/s.h5"))
    move_house("restored")
    refused = run("restore", "bad.zip")
    assert (refused.status, "s.h5" in refused.err, lab.lots()) == (2, True, [])


def test_a_backup_says_what_it_lacks(lab, run):
    Path("s.h5").unlink()
    outcome = run("backup", "lab.zip")
    assert (outcome.status, "Not in the backup" in outcome.err) == (1, True)


def test_the_folder_can_move(lab, run, private_home, move_house):
    lab.measure(private_home / "inside.h5", "L2")
    shutil.move(private_home, "moved")
    move_house("moved")
    assert lab.close("L2")["decision"] == "pass"


def test_daily_backups_thin_out_and_an_old_one_is_mentioned(lab, run):
    (folder := Path("backups")).mkdir()
    run("lab", "--backups", folder)
    start = datetime(2031, 3, 1, 12, tzinfo=UTC)
    for day in range(17):
        with time_machine.travel(start + timedelta(day)):
            assert daily_backup(Lab(), WHO) == []
    assert sorted(int(path.stem[-2:]) for path in folder.iterdir()) == [1, *range(4, 18)]
    shutil.rmtree(folder)
    with time_machine.travel(start + timedelta(25)):
        assert [note.code for note in daily_backup(Lab(), WHO)] == ["backup_failed", "backup_old"]
