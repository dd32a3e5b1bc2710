"""Sessions as labs treat them: copied while open, crashed, restored from backups, and merged."""

import os
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from nirapp.messages import InputError
from nirapp.records import session_writer
from nirapp.records.journal import SIDE_FILES, journal_path, read_session, read_what_there_is
from nirapp.records.rows import Edit, Fruit, Member, Point, ReferenceValue, Weighing
from nirapp.records.session import Session, edit
from nirapp.records.session_writer import SessionWriter
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.load.merging import merge_files

AXIS = np.linspace(900, 2500, 16)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


def fruit_rows(label):
    fruit = Fruit(sample=str(label))
    return [fruit, Point(fruit=fruit.id, number=1, quantity="reflectance", values=AXIS / 3000)]


def crash(writer):
    """Leave the files as a kill would: SQLite tidies up when it is closed, so that is undone."""
    with writer._writing:
        sides = [journal_path(writer.path, side) for side in SIDE_FILES if side != "-shm"]
        left = {path: path.read_bytes() for path in sides if path.exists()}
        writer._journal.close()
        writer._lock.release()
    for path, content in left.items():
        path.write_bytes(content)


def labels(session):
    return session[Fruit]["sample"].tolist()


@pytest.fixture(autouse=True)
def slow_folding(monkeypatch, request):
    if "five_seconds" not in request.node.name:
        monkeypatch.setattr(session_writer, "FOLD_AFTER_S", 600)


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A session of three fruit, with a backup of it."""
    monkeypatch.chdir(tmp_path)
    measure(Path("s.h5"), 1, 2, 3).close()
    shutil.copy("s.h5", "backup.h5")
    return Path("s.h5")


def measure(path, *names):
    writer = SessionWriter(path, AXIS)
    for name in names:
        writer.append(fruit_rows(name))
    return writer


def test_the_file_alone_is_complete_within_five_seconds(path):
    with measure(path, 4, 5):
        deadline = time.monotonic() + 5
        while len(Session.from_file(path)[Fruit]) < 5 and time.monotonic() < deadline:
            time.sleep(0.1)
        with h5py.File(shutil.copy(path, "copy.h5")) as file:
            assert list(file["fruit/sample"].asstr()) == list("12345")


def test_a_copy_that_was_weighed_on_joins_the_journal_of_a_crash(path, run):
    crash(measure(path, 4, 5, 6, 7))
    weigh = ("--sample", 2, "--dish", 1, "--empty", 20, "--wet", 30)
    assert run("oven", "backup.h5", *weigh).status == 0
    shutil.copy("backup.h5", path)
    measure(path, 8).close()
    session = Session.from_file(path)
    assert labels(session) == list("12345678")
    assert session[Weighing]["grams"].tolist() == [20, 30]
    assert not journal_path(path).exists()


def test_a_copy_put_in_place_of_an_open_session_is_joined(path):
    with measure(path, 4):
        measure(Path("backup.h5"), "elsewhere").close()
        shutil.copy("backup.h5", path)
    assert labels(read_session(path)) == [*"1234", "elsewhere"]


def test_another_session_put_in_place_of_an_open_one_is_not_overwritten(path):
    writer = measure(path, 4)
    measure(Path("other.h5"), "other").close()
    shutil.copy("other.h5", path)
    with pytest.raises(Exception, match="no longer at"):
        writer.close()
    assert labels(Session.from_file(path)) == ["other"]
    shutil.copy("backup.h5", path)
    assert labels(read_session(path)) == list("1234")


@pytest.mark.parametrize("has_tally", [True, False])
def test_an_older_backup_beside_a_journal_says_what_is_missing(path, run, has_tally):
    measure(path, 4, 5).close()
    crash(measure(path, 6, 7))
    shutil.copy(path, "newest.h5")
    shutil.copy("backup.h5", path)
    if not has_tally:  # as in format 1
        journal_path(path, "-tally").unlink()
    words = "lacks 2 confirmed fruit (4, 5)" if has_tally else "lacks 2 confirmed fruit"
    for command in (["export"], ["info"], ["measure", "--device", "mock"]):
        outcome = run(*command, path)
        assert (outcome.status, words in outcome.err) == (2, True)
    assert words in run("merge", path, "-o", "rest.h5").err
    assert labels(read_session(Path("rest.h5"))) == list("12367")
    shutil.copy("newest.h5", path)
    assert labels(read_session(path)) == list("1234567")


@pytest.mark.parametrize("place", [0.0, 0.5, 0.9])
def test_a_damaged_log_says_what_is_missing(path, place):
    crash(measure(path, *range(4, 12)))
    log = bytearray(journal_path(path, "-wal").read_bytes())
    log[int(place * len(log)) + 20] ^= 0xFF
    journal_path(path, "-wal").write_bytes(log)
    session, problem = read_what_there_is(path)
    lost = [str(number) for number in range(len(session[Fruit]) + 1, 12)]
    assert lost
    assert f"({', '.join(lost)})" in str(problem)


def test_a_journal_is_kept_until_the_file_is_seen_to_hold_it(path, monkeypatch):
    writer = measure(path, 4)
    with monkeypatch.context() as patch:
        patch.setattr("nirapp.records.hdf5.write_tree", lambda *_: None)  # a write that is lost
        writer.close()
    assert labels(read_session(path)) == list("1234")


def correct(path, *lots, hour):
    with SessionWriter(path) as writer:
        for step, lot in enumerate(lots):
            change = edit(next(iter(writer.snapshot()[Fruit])), "lot", lot, "", "")
            writer.append([replace(change, time=f"2026-03-01T{hour - step:02}:00:00+08:00")])


@pytest.mark.parametrize("order", [1, -1])
def test_merging_follows_the_order_of_corrections_while_the_clock_goes_back(path, run, order):
    correct(path, "first", hour=20)
    shutil.copy(path, "middle.h5")
    correct(path, "", "last", hour=10)
    assert run("merge", *["backup.h5", "middle.h5", path][::order], "-o", "all.h5").status == 0
    assert read_session(Path("all.h5"))[Fruit]["lot"][0] == "last"


def test_a_cell_changed_in_both_copies_is_refused_until_they_agree(path, run):
    correct(path, "L1", hour=9)
    correct(Path("backup.h5"), "L2", hour=10)
    refused = run("merge", path, "backup.h5", "-o", "all.h5")
    assert refused.status == 2
    assert "lot of 1 was changed to 'L1' in s.h5 and to 'L2' in backup.h5" in refused.err
    correct(path, "L2", hour=8)
    assert run("merge", path, "backup.h5", "-o", "all.h5").status == 0


@posix_only
def test_permissions_are_kept_and_respected(path):
    path.chmod(0o600)
    with measure(path, 4):
        assert {journal_path(path, s).stat().st_mode & 0o777 for s in ("", "-tally")} == {0o600}
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        measure(path, 5)


def test_what_a_killed_write_left_is_cleared(path, run):
    drafts = [Path(".s.h5.99999999.part"), Path(".out.csv.99999999.part")]
    for draft in drafts:
        draft.write_text("half")
    measure(path).close()
    run("export", path, "-o", "out.csv")
    assert not any(draft.exists() for draft in drafts)


class Week(RuleBasedStateMachine):
    """`expected` holds the rows that each file must show, or else say that it lacks."""

    def __init__(self):
        super().__init__()
        self.at_the_crash = set()
        self.folder = Path(tempfile.mkdtemp())
        self.path = self.folder / "s.h5"
        self.writer, self.count = measure(self.path, "first"), 0
        self.expected = {self.path: self.ids(self.writer.snapshot())}
        self.writer.fold()

    def ids(self, session):
        return {row_id for table in session.tables.values() for row_id in table["id"]}

    def new_path(self):
        self.count += 1
        return self.folder / f"{self.count}.h5"

    def pick(self, number):
        return list(self.expected)[number % len(self.expected)]

    def write(self, number, rows_for):
        path = self.pick(number)
        try:
            if path == self.path:
                self.writer = self.writer or SessionWriter(path)
                self.writer.append(rows := rows_for(self.writer.snapshot()))
            else:
                with SessionWriter(path) as writer:
                    writer.append(rows := rows_for(writer.snapshot()))
        except InputError as refusal:
            assert refusal.code in ("session_incomplete", "changed_in_both")
            return
        self.expected[path] |= {row.id for row in rows}

    @rule(number=st.sampled_from([0, 0, 0, 1, 2]))
    def measure(self, number):
        self.write(number, lambda _: fruit_rows(self.new_path().stem))

    @rule(number=st.integers(0, 2))
    def weigh(self, number):
        def rows(session):
            value = ReferenceValue(property="moisture")
            member = Member(reference=value.id, fruit=session[Fruit]["id"][-1])
            return [value, member, Weighing(reference=value.id, kind="wet", grams=30)]

        self.write(number, rows)

    @rule(number=st.integers(0, 2), lot=st.sampled_from("ABC"))
    def correct(self, number, lot):
        self.write(number, lambda session: [edit(list(session[Fruit])[-1], "lot", lot, "", "")])

    @precondition(lambda self: self.writer)
    @rule(end=st.sampled_from(["kill", "kill", "close", "wait"]))
    def pause(self, end):
        if end == "wait":
            self.writer._fold_in_background()
            assert self.expected[self.path] <= self.ids(Session.from_file(self.path))
        else:
            (crash if end == "kill" else SessionWriter.close)(self.writer)
            has_journal = journal_path(self.path).exists()
            self.writer, self.at_the_crash = (
                None,
                self.expected[self.path] if has_journal else set(),
            )

    @rule()
    def copy(self):
        shutil.copy(self.path, copy := self.new_path())
        self.expected[copy] = self.ids(Session.from_file(copy))

    @precondition(lambda self: self.writer)
    @rule()
    def rename_while_open(self):
        self.path.rename(renamed := self.new_path())
        self.expected[renamed] = self.ids(Session.from_file(renamed))
        self.writer._fold_in_background()

    @precondition(lambda self: not self.writer)
    @rule(number=st.integers(1, 3))
    def restore(self, number):
        backup = self.pick(number)
        if backup != self.path and read_session(backup).id == Session.from_file(self.path).id:
            shutil.copy(backup, self.path)
            # What no journal vouches for has been replaced on purpose.
            self.expected[self.path] = self.at_the_crash | self.expected[backup]

    @rule(numbers=st.lists(st.integers(0, 3), min_size=2, max_size=2))
    def merge(self, numbers):
        paths, merged = list(map(self.pick, numbers)), self.new_path()
        try:
            notes = merge_files(Lab(self.folder), Actor("test"), paths, merged)
        except InputError as refusal:
            assert refusal.code == "changed_in_both"
            return
        if not any(note.code == "session_incomplete" for note in notes):
            self.expected[merged] = self.expected[paths[0]] | self.expected[paths[1]]

    @invariant()
    def nothing_is_gone_or_doubled_in_silence(self):
        for path, expected in self.expected.items():
            try:
                session, problem = read_what_there_is(path)
            except InputError as refusal:
                assert refusal.code == "changed_in_both"
                continue
            assert problem or expected <= self.ids(session)
            assert len(self.ids(session)) == sum(map(len, session.tables.values()))
            for fruit in session[Fruit]:
                lots = session[Edit].where(row=fruit.id, column="lot")["new"]
                assert f'"{fruit.lot}"' in lots if lots.size else not fruit.lot

    def teardown(self):
        if self.writer:
            crash(self.writer)
        shutil.rmtree(self.folder)


Week.TestCase.settings = settings(max_examples=20, stateful_step_count=16)
TestAWeek = Week.TestCase
