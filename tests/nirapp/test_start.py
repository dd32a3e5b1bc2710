import argparse
import os
import subprocess
import sys

import pytest

from instrument.isolation import BACKENDS
from nirapp.cli.main import COMMANDS
from nirapp.records.quantities import STATED
from nirapp.reports.control_chart import part_names
from nirapp.tasks.oven.methods import METHODS

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's displays")


def start(*arguments, **changes):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-X", "importtime", "-m", "nirapp", *arguments]
    return subprocess.run(command, env=environment | changes, capture_output=True, text=True)


@linux_only
@pytest.mark.parametrize("changes", [{}, {"QT_QPA_PLATFORM": "absent"}])
def test_without_a_display_the_demo_names_the_terminal_command(changes):
    done = start("demo", **changes)
    assert done.returncode == 2
    assert "nirapp measure session.h5 --device mock" in done.stderr


@linux_only
@pytest.mark.parametrize("library", ["libEGL.so.1", "libxcb-icccm.so.4"])
def test_a_broken_qt_library_names_the_cure(tmp_path, library):
    (tmp_path / library).write_text("not a library")
    done = start("demo", LD_LIBRARY_PATH=str(tmp_path), QT_QPA_PLATFORM="xcb")
    assert done.returncode == 2
    assert "apt-get install" in done.stderr


def test_help_imports_nothing_heavy():
    done = start("calibrate", "--help")
    assert "ga-elm" in done.stdout
    assert not any(name in done.stderr for name in ("numpy", "h5py", "PySide6"))


def test_a_missing_file_is_bad_input(run, tmp_path):
    for arguments in (["info", tmp_path / "absent.h5"], [tmp_path / "absent.h5"]):
        outcome = run(*arguments)
        assert outcome.status == 2
        assert "absent.h5 cannot be read" in outcome.err


def test_a_bug_is_status_4_and_is_logged(run, fruit_file, monkeypatch, private_home):
    monkeypatch.setattr("nirapp.tasks.info.describe", lambda *_: 1 / 0)
    assert run("info", fruit_file).status == 4
    assert "ZeroDivisionError" in (private_home / "nirapp.log").read_text()


def test_a_report_needs_no_display(fruit_file, tmp_path):
    options = ["--recipe", "pls", "-o", tmp_path / "m.h5", "--report", tmp_path / "m.pdf"]
    assert start("calibrate", fruit_file, "--target", "moisture", *options).returncode == 0
    assert (tmp_path / "m.pdf").read_bytes().startswith(b"%PDF")


def test_the_parsers_own_lists_match_those_it_may_not_import():
    def choices(command, option):
        COMMANDS[command].add_options(parser := argparse.ArgumentParser())
        return set(parser._option_string_actions[option].choices)

    assert choices("monitor", "--mark") == set(part_names())
    assert choices("oven", "--method") == set(METHODS)
    assert choices("devices", "--backend") == set(BACKENDS)
    assert choices("export", "--quantity") == set(STATED)
