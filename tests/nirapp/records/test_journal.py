import os
import random
import shutil
import signal
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nirapp.messages import InputError
from nirapp.records.journal import journal_path, read_session
from nirapp.records.rows import Edit, Fruit, Point
from nirapp.records.session import edit
from nirapp.records.session_writer import SessionWriter

AXIS = np.linspace(900, 2500, 256)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and file-size limits")


def fruit_rows(number):
    fruit, values = Fruit(sample=str(number)), np.random.default_rng(number).random((3, 256))
    return [fruit, *(Point(fruit=fruit.id, number=n, values=values[n]) for n in range(3))]


def count_intact(path):
    session = read_session(path)
    count = len(session[Fruit])
    assert list(session[Fruit]["sample"]) == [str(number) for number in range(count)]
    expected = [np.random.default_rng(number).random((3, 256)) for number in range(count)]
    assert_array_equal(session[Point]["values"], np.reshape(expected, (-1, 256)))
    return count


@pytest.fixture
def path(tmp_path):
    return tmp_path / "session.h5"


def test_plain_h5py_reads_a_closed_session_and_nothing_is_left_beside_it(path):
    with SessionWriter(path, AXIS) as writer:
        writer.append([Fruit(sample="灰枣 1")])
        writer.append(fruit_rows(1))
    with h5py.File(path) as file:
        assert file.attrs["format_version"] == 2
        assert list(file["fruit/sample"].asstr()) == ["灰枣 1", "1"]
        assert file["points/values"].shape == (3, 256)
    assert list(path.parent.iterdir()) == [path]


def test_an_edit_changes_the_value_and_keeps_the_old_one(path):
    fruit = Fruit(sample="A1")
    with SessionWriter(path, AXIS) as writer:
        writer.append([fruit])
        writer.append([edit(fruit, "sample", "A2", "Li", "typo")])
    session = read_session(path)
    (change,) = session[Edit]
    assert session[Fruit]["sample"][0] == "A2"
    assert (change.who, change.old, change.new, change.why) == ("Li", '"A1"', '"A2"', "typo")


def test_a_second_program_can_read_but_not_write(path):
    with SessionWriter(path, AXIS) as writer:
        writer.append(fruit_rows(0))
        command = [sys.executable, "-m", "nirapp"]
        info = subprocess.run([*command, "info", path], capture_output=True, text=True)
        measure = [*command, "measure", path, "--device", "mock"]
        refused = subprocess.run(measure, capture_output=True, text=True)
    assert "n_fruit,1" in info.stdout
    assert refused.returncode == 2
    assert "open for writing in another" in refused.stderr


def test_an_unused_new_session_is_removed(path):
    SessionWriter(path, AXIS).close()
    assert not list(path.parent.iterdir())


def test_another_sessions_journal_is_never_merged_or_lost(path):
    other = path.with_name("other.h5")
    with SessionWriter(other, AXIS) as writer:
        writer.append(fruit_rows(0))
        for suffix in ("", "-wal"):
            shutil.copy(f"{journal_path(other)}{suffix}", f"{journal_path(path)}{suffix}")
    with pytest.raises(InputError, match="no longer at"):
        SessionWriter(path, AXIS)
    assert journal_path(path).exists()


def write_until_killed(path, confirmations):
    """Fold every five fruit, so that kills land in opening and folding too."""
    while True:
        with SessionWriter(path, AXIS) as writer:
            first = len(writer.snapshot()[Fruit])
            for number in range(first, first + 5):
                writer.append(fruit_rows(number))
                os.write(confirmations, b"%d " % (number + 1))


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_no_confirmed_fruit_is_lost_in_200_kills(tmp_path):
    import filelock  # noqa: F401  (loaded before forking, so that kills land in our own code)

    moments, total, with_journal = random.Random(0), 0, 0
    for kill in range(200):
        path = tmp_path / f"session-{kill // 10}.h5"
        reader, confirmations = os.pipe()
        if not (child := os.fork()):
            try:
                write_until_killed(path, confirmations)
            finally:
                os._exit(1)
        os.close(confirmations)
        with os.fdopen(reader, "rb", buffering=0) as pipe:
            confirmed = pipe.read(1)
            time.sleep(moments.uniform(0, 0.06) * moments.choice([0.1, 1]))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            confirmed = (confirmed + pipe.read()).split()
        with_journal += journal_path(path).exists()
        assert count_intact(path) - int(confirmed[-1]) in (0, 1)
        total += len(confirmed)
    assert total > 400
    assert with_journal > 50


@posix_only
@pytest.mark.parametrize("limit", [40_000, 150_000, 400_000])
def test_a_full_disk_loses_nothing_confirmed(path, limit, run):
    import resource

    command = [
        sys.executable,
        "-m",
        "nirapp",
        "measure",
        path,
        "--device",
        "mock",
        "--fruit",
        "500",
    ]
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert done.returncode == 3
    assert "Traceback" not in done.stderr
    confirmed = len(done.stdout.splitlines()[1:])
    assert confirmed or limit < 100_000
    assert run("measure", path, "--device", "mock").status == 0
    assert len(read_session(path)[Fruit]) == confirmed + 1
