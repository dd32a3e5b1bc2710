import io
from pathlib import Path

import h5py
import numpy as np
import onnxruntime
import pytest

import nirapp
from chemometrics.inference.models import Model
from chemometrics.inference.stored import Stored, parts_of
from chemometrics.inference.transforms import Transform
from chemometrics.onnx_graph import onnx_bytes
from nirapp.records.calibration import Calibration
from nirapp.tasks.calibrate.handing_on import is_kernel_model
from tests.support.spectra import mixtures

RELEASED = Path(__file__).parents[2] / "format1"
STORED = ["adjusted", "auto", "columns", "ga-elm", "photographs", "pls", "svm", "unstated"]
RECIPES = [
    *("emsc+sg2+cars+pls", "vn+detrend+elm(activation=sine)", "msc+elm(activation=hardlim)"),
    *("snv+spa+ga-elm", "auto", "spa(published=1)+ga-elm(published=1,hidden=8,generations=2)"),
]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def every_kind():
    X, y = mixtures(50, 110)
    data = nirapp.Dataset.from_arrays(X, 1000 + 5 * np.arange(110), fat=y + np.sin(3 * y))
    built = [nirapp.calibrate(data, "fat", recipe=recipe) for recipe in RECIPES]
    return built + [Calibration.load(RELEASED / f"{name}.h5") for name in STORED]


def in_a_runtime(model, spectra):
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    (given,) = session.get_inputs()
    return session.run(None, {given.name: spectra})[0]


def test_onnx_predicts_the_same_for_every_stored_kind(every_kind):
    for one in every_kind:
        predictor, spectra = one.predictor, one.samples.spectra
        found = in_a_runtime(onnx_bytes(predictor.model, spectra.shape[1], {}), spectra)
        error = abs(found - predictor.predict(spectra)).max()
        assert error < 1e-6 * (predictor.high - predictor.low), one
    used = {part.kind for one in every_kind for part in parts_of(one.predictor.model)}
    computing = (Model, Transform)
    assert used == {kind for kind, one in Stored._classes.items() if issubclass(one, computing)}


def test_the_onnx_command_says_if_the_file_holds_spectra(run, calibration_file, calibration):
    assert "training spectra" not in run("export", calibration_file, "-o", "m.onnx").err
    spectra = np.vstack([calibration.samples.spectra[:3], np.ones(calibration.inputs.axis.size)])
    expected = calibration.predictor.predict(spectra)
    assert in_a_runtime("m.onnx", spectra) == pytest.approx(expected, nan_ok=True)
    assert "training spectra" in run("export", RELEASED / "svm.h5", "-o", "svm.onnx").err


def stored_values(path):
    """Return every array and attribute in the file."""
    found = []

    def collect(_, item):
        found.extend(item.attrs.values())
        if isinstance(item, h5py.Dataset):
            found.append(item[()])

    with h5py.File(path) as file:
        collect("", file)
        file.visititems(collect)
    return [np.asarray(one) for one in found]


def test_a_copy_predicts_alike_and_holds_no_sample(run, calibration_file, calibration, fruit_file):
    assert run("export", calibration_file, "-o", "copy.h5").status == 0
    assert (
        run("predict", "copy.h5", fruit_file).rows
        == run("predict", calibration_file, fruit_file).rows
    )
    values, samples = stored_values("copy.h5"), calibration.samples
    numbers = np.concatenate([one.ravel() for one in values if one.dtype.kind == "f"])
    words = b" ".join(one.tobytes() for one in values if one.dtype.kind == "S")
    assert not np.isin(samples.spectra, numbers).any()
    ends = {calibration.predictor.low, calibration.predictor.high}  # of the valid range
    assert set(samples.reference[np.isin(samples.reference, numbers)]) <= ends | set(range(100))
    assert b"sim-" not in words and b"fruit.h5" not in words


def test_a_copy_serves_wherever_its_samples_are_not_needed(run, calibration_file):
    run("export", calibration_file, "-o", "copy.h5")
    run("simulate", "new.h5", "--fruit", 44, "--seed", 5)
    for command, names in (
        (["info"], ["rmsecv", "rmsep", "n_calibration"]),
        (["validate", "new.h5"], ["rmsep", "passed"]),
        (["lot", "new.h5", "--lot", "sim-lot-01"], ["mean", "upper"]),
    ):
        copy, whole = (
            run(command[0], one, *command[1:], "--json").json
            for one in ("copy.h5", calibration_file)
        )
        assert [copy[name] for name in names] == [whole[name] for name in names]
    assert run("export", "copy.h5").out == run("export", calibration_file).out
    assert run("measure", "s.h5", "--device", "mock", "--calibration", "copy.h5").rows
    assert run("monitor", "copy.h5", "new.h5").out.count("\n") == 3
    assert "original" in run("adjust", "copy.h5", "new.h5", "-o", "next.h5").err


def test_no_such_copy_is_made_of_a_kernel_model(run, every_kind):
    for number, one in enumerate(every_kind):
        one.save(f"{number}.h5")
        outcome = run("export", f"{number}.h5", "-o", f"copy-{number}.h5")
        assert (outcome.status, "kernel" in outcome.err) == (
            (2, True) if is_kernel_model(one) else (0, False)
        )
    assert is_kernel_model(Calibration.load(RELEASED / "svm.h5"))


def test_the_sensitivity_of_plain_pls_is_its_coefficients(run, fruit_file):
    model = nirapp.calibrate(fruit_file, "moisture", recipe="pls(components=6)")
    model.save("pls.h5")
    run("export", "pls.h5", "-o", "pls.csv")
    heading, _, text = Path("pls.csv").read_text().partition("\n")
    wavelengths, slopes = np.loadtxt(io.StringIO(text), delimiter=",").T
    assert (heading, list(wavelengths)) == ("wavelength,sensitivity", list(model.inputs.axis))
    assert slopes == pytest.approx(model.predictor.model.model.coefficients, abs=1e-6)
    assert run("info", "pls.h5", "--json").json["components"] == 6
