"""Checks with known answers, by which a lab can qualify an installation."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.steps import DEFAULT_RECIPE
from instrument.isolation import driver_version
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.files import make_folder, write_atomically
from nirapp.records.request import CalibrationRequest
from nirapp.records.verdicts import Verdict
from nirapp.tasks.calibrate import calibrate
from nirapp.tasks.lab import Lab
from nirapp.tasks.load.importing import as_session
from nirapp.tasks.predict import predict

AXIS = np.linspace(1000, 2200, 61)
KNOWN = np.array([21.0, 25.0, 29.0])
# The spectra follow Beer's law without noise, so three components of PLS are exact. SNV bends
# that law, and a network only approximates it between the mixtures that it has seen.
TOLERANCES = {"pls(components=3)": 1e-6, DEFAULT_RECIPE: 0.5}


class Check(NamedTuple):
    name: str
    passed: bool
    detail: str


def _mixtures(moisture: Floats, sugar: Floats, fibre: Floats) -> Dataset:
    bands = np.exp(-(((AXIS - np.array([[1450], [1700], [2080]])) / 90) ** 2))
    spectra = 0.2 + np.c_[moisture, sugar, fibre] @ bands / 100
    return Dataset.from_arrays(spectra, AXIS, moisture=moisture)


def _training_set() -> Dataset:
    grid = np.meshgrid(np.linspace(18, 32, 8), [50.0, 53, 56], [8.0, 9, 10])
    return _mixtures(*(one.ravel() for one in grid))


def _calibrated(recipe: str, folder: Path) -> Calibration:
    """Return it as it is read back from its file."""
    request = CalibrationRequest((), "moisture", recipe, test="none")
    write_atomically(
        path := folder / "model.h5", [calibrate(request, rows=_training_set())[0].file_bytes]
    )
    return Calibration.load(path)


def _predicts(calibration: Calibration) -> tuple[bool, str]:
    found = predict(calibration, _mixtures(KNOWN, np.full(3, 52.0), np.full(3, 9.5))).predicted
    tolerance = TOLERANCES[calibration.request.recipe]
    is_right = abs(found - KNOWN).max() < tolerance
    return bool(is_right), f"{found.round(4).tolist()} for {KNOWN.tolist()} within {tolerance:g}"


def _rejects(calibration: Calibration) -> tuple[bool, str]:
    (verdict,) = predict(calibration, Dataset.from_arrays(np.sin(AXIS)[None], AXIS)).verdicts
    return verdict == Verdict.REJECTED, str(verdict)


def _keeps_a_session(folder: Path) -> tuple[bool, str]:
    lab, session = Lab(folder), as_session(_training_set())
    lab.create(path := folder / "session.h5", session)
    stored = lab.read(path).tables["points"]["values"]
    return np.array_equal(stored, session.tables["points"]["values"]), f"{len(stored)} spectra"


def _can_write(lab: Lab) -> tuple[bool, str]:
    make_folder(lab.home)
    with tempfile.TemporaryDirectory(dir=lab.home, prefix=".selftest-") as folder:
        is_kept, _ = _keeps_a_session(Path(folder))
    lab.register.products()  # its own records can be read
    return is_kept, str(lab.home)


def _attempt(name: str, check: Callable[[], tuple[bool, str]]) -> Check:
    try:
        return Check(name, *check())
    except Exception as error:  # whatever is broken, the other checks should still run
        return Check(name, False, str(error) or type(error).__name__)


def selftest(lab: Lab, draw: Callable[[Calibration], bytes]) -> Iterator[Check]:
    """Nothing is left in the lab. `draw` makes a calibration's report."""
    yield _attempt("the lab's folder keeps a session", lambda: _can_write(lab))
    with tempfile.TemporaryDirectory() as name:
        folder, exact = Path(name), next(iter(TOLERANCES))
        for recipe in TOLERANCES:
            yield _attempt(
                f"{recipe} predicts made-up spectra",
                lambda recipe=recipe: _predicts(_calibrated(recipe, folder)),  # type: ignore[misc]
            )
        yield _attempt("another material is rejected", lambda: _rejects(_calibrated(exact, folder)))
        yield _attempt(
            "a report is drawn",
            lambda: (draw(_calibrated(exact, folder)).startswith(b"%PDF"), "PDF"),
        )
    yield _attempt("the driver loads", lambda: (True, f"seabreeze {driver_version()}"))
