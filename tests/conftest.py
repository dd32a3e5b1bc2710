import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from instrument.mock import Orchard
from nirapp.cli.main import main
from nirapp.records.calibration import Calibration
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.bench.simulate import simulate
from nirapp.tasks.calibrate import calibrate
from nirapp.tasks.outputs import forget_inputs
from tests.support.commands import Outcome
from tests.support.standin import StandIn

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # offscreen, Qt would draw every letter there as a wide box
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
os.environ["LANGUAGE"] = "en"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def home_of_shared_fixtures(tmp_path_factory):
    """They are made before a test has its own, and must not write into the developer's lab."""
    os.environ["NIRAPP_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("NIRAPP_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def seeded_orchards(monkeypatch):
    """By chance, the simulator would now and then bring a fruit that is rejected."""
    seeds = itertools.count(1000)
    monkeypatch.setattr(
        "nirapp.tasks.bench.devices.Orchard",
        lambda seed: Orchard(next(seeds) if seed is None else seed),
    )


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def fruit_file(tmp_path_factory):
    """220 simulated fruit in ten lots. Copy it before writing to it."""
    path = tmp_path_factory.mktemp("simulated") / "fruit.h5"
    simulate(path, 220, seed=0)
    return path


@pytest.fixture
def fruit_copy(fruit_file, tmp_path):
    return Path(shutil.copy(fruit_file, tmp_path))


@pytest.fixture(scope="session")
def calibration_file(fruit_file):
    path = fruit_file.with_name("moisture.h5")
    request = CalibrationRequest((str(fruit_file),), "moisture", "snv+spa+ga-elm(generations=3)")
    calibrate(request)[0].save(path)
    return path


@pytest.fixture(scope="session")
def sugar_file(fruit_file):
    path = fruit_file.with_name("sugar.h5")
    calibrate(CalibrationRequest((str(fruit_file),), "sugar", "snv+pls"))[0].save(path)
    return path


@pytest.fixture(scope="session")
def calibration(calibration_file):
    return Calibration.load(calibration_file)


@pytest.fixture
def run(capsys):
    """Run a command in this process."""

    def run_command(*arguments):
        capsys.readouterr()
        forget_inputs()  # as a new process would
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run_command


@pytest.fixture(scope="session")
def standin_library(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("gcc"):
        pytest.skip("the USB stand-in needs Linux and gcc")
    return StandIn.build(tmp_path_factory.mktemp("standin"))


@pytest.fixture
def standin(standin_library, tmp_path, monkeypatch):
    """A pretend NIRQuest that the real cseabreeze driver, in its child process, can open."""
    device = StandIn(standin_library, tmp_path)
    for name, value in device.environment.items():
        monkeypatch.setenv(name, value)
    return device


@pytest.fixture
def pdf_text():
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF back needs pdftotext")
    return lambda path: subprocess.check_output(["pdftotext", "-layout", path, "-"]).decode()
