import ast
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest
from numpy.testing import assert_array_equal

import nirapp
from tests.support.spectra import mixtures

X, Y = mixtures(80, 20)
AXIS = 1000 + 10 * np.arange(20)
PACKAGE = Path(nirapp.__file__).parent


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arrays(rows, **columns):
    return nirapp.Dataset.from_arrays(X[rows], AXIS, quantity="absorbance", **columns)


def test_it_gives_what_the_commands_give(run, fruit_file):
    model = nirapp.calibrate(nirapp.read(str(fruit_file)), "moisture", recipe="snv+pls", seed=3)
    model.save("library.h5")
    run(
        "calibrate",
        fruit_file,
        "--target",
        "moisture",
        "--recipe",
        "snv+pls",
        "--seed",
        3,
        "-o",
        "m.h5",
    )
    printed = pandas.read_csv(io.StringIO(run("predict", "m.h5", fruit_file).out)).fillna("")
    frame = nirapp.predict(nirapp.Calibration.load("library.h5"), fruit_file).to_frame()
    pandas.testing.assert_frame_equal(frame, printed, check_dtype=False)
    run("simulate", "new.h5", "--fruit", 30, "--seed", 4)
    validated = run("validate", "m.h5", "new.h5", "--json").json
    assert nirapp.validate(model, "new.h5").facts == validated | {"calibration": model.id}
    adjusted = run("adjust", "m.h5", "new.h5", "--method", "bias", "-o", "a.h5", "--json").json
    adjustment = nirapp.adjust(model, "new.h5", method="bias")
    assert adjustment.errors["bias"] == pytest.approx(adjusted["rmsecv"])
    assert adjustment.calibration.parent == model.id


def test_arrays_go_through_it_and_everything_has_a_short_repr():
    data, new = arrays(slice(50), moisture=Y[:50]), arrays(slice(50, None), moisture=Y[50:] + 2)
    assert_array_equal(data.numbers("moisture"), Y[:50])
    model = nirapp.calibrate(data, "moisture", recipe="pls", exclude={"3": "spilt"})
    predictions, validation = nirapp.predict(model, new), nirapp.validate(model, new)
    assert (predictions.predicted - Y[50:]).std() < Y.std() / 3
    assert not validation.passed
    for result in (data, model, predictions, validation, nirapp.adjust(model, new)):
        assert len(repr(result)) < 120


def test_falling_wavelengths_take_their_values_with_them():
    assert_array_equal(nirapp.Dataset.from_arrays(X[:, ::-1], AXIS[::-1]).values, X)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: nirapp.read("absent.csv"), "cannot be read"),
        (lambda: nirapp.read("t.csv", given="light"), "must be one of"),
        (lambda: nirapp.Dataset.from_arrays(X, AXIS[1:]), "19 values"),
        (lambda: nirapp.Dataset.from_arrays(X, AXIS, moisture=Y[1:]), "each of the 80"),
        (lambda: nirapp.Dataset.from_arrays(X, AXIS, quantity="light"), "not a quantity"),
        (lambda: nirapp.calibrate(X, "fat"), "from_arrays"),
        (lambda: nirapp.calibrate(arrays(slice(None), fat=Y), "oil"), "no column 'oil'"),
        (
            lambda: nirapp.calibrate(arrays(slice(None), fat=Y), "fat", recipe="magic"),
            "not a recipe",
        ),
    ],
)
def test_bad_input_is_an_input_error(mistake, words):
    with pytest.raises(nirapp.InputError, match=words):
        mistake()


def test_saving_keeps_what_it_replaces_and_never_its_parent(run, caplog):
    first, second = (
        nirapp.calibrate(arrays(slice(50), fat=Y[:50]), "fat", recipe="pls") for _ in "12"
    )
    Path("m.h5").write_bytes(first.file_bytes)
    second.save("m.h5")
    assert "is kept as" in caplog.text
    assert {row["id"] for row in run("calibrations").rows} == {first.id, second.id}
    with pytest.raises(nirapp.InputError, match="new file"):
        nirapp.adjust(second, arrays(slice(50, None), fat=Y[50:])).calibration.save("m.h5")


def test_importing_it_loads_nothing():
    script = "import sys, nirapp; print([n for n in sys.modules if 'nirapp.' in n or n == 'numpy'])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_documented_import_paths_are_real_homes():
    from nirapp.records.calibration import Calibration
    from nirapp.records.request import CalibrationRequest
    from nirapp.tasks.calibrate import calibrate
    from nirapp.tasks.load import load
    from nirapp.tasks.predict import predict

    assert [
        one.__module__ for one in (Calibration, CalibrationRequest, calibrate, load, predict)
    ] == [
        "nirapp.records.calibration",
        "nirapp.records.request",
        "nirapp.tasks.calibrate",
        "nirapp.tasks.load",
        "nirapp.tasks.predict",
    ]


READS = {
    "lab": ("read", "home", "register", "history"),
    "register": ("products", "sessions", "setting"),
    "history": ("calibration",),
}


def test_no_face_reaches_past_the_use_cases_to_a_record():
    """The import contracts cannot see a write through an object that a task handed over."""
    for path in [*(PACKAGE / "gui").rglob("*.py"), *(PACKAGE / "cli").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Attribute):
                owner = ast.unparse(node.value).rpartition(".")[2]
                writes = owner in READS and node.attr not in READS[owner]
                writes |= owner == "calibration" and node.attr == "save"
                assert not (writes or node.attr in ("ledger", "write_bytes", "write_text")), (
                    f"{path}:{node.lineno}"
                )
