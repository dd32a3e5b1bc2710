"""Tables that would flatter a calibration, or stop one for no good reason."""

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import nirapp
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.prepare import prepare
from nirapp.tasks.load.lookalikes import lookalikes
from tests.support.commands import write_table
from tests.support.spectra import mixtures

AXIS = np.arange(1000, 2000, 20)
RANDOM = np.random.default_rng(0)
Y = np.round(RANDOM.uniform(15, 30, 60), 3)
BAND = np.exp(-(((AXIS - 1200) / 60) ** 2))
SPECTRA = 0.4 + Y[:, None] * BAND / 100 + RANDOM.normal(0, 0.001, (60, 50))


@pytest.mark.parametrize("form", ["A{0}_{1}", "A{0}-r{1}", "A{0} ({1})", "day{1}-A{0}", "x{1}{0}y"])
def test_replicates_of_pure_noise_predict_nothing(form, caplog):
    noise = np.repeat(RANDOM.normal(0.5, 0.01, (30, 50)), 3, axis=0)
    noise += RANDOM.normal(0, 0.0005, noise.shape)
    ids = np.array([form.format(sample, n) for sample in range(30) for n in (1, 2, 3)])
    # Those with a common stem need not be neighbours.
    order = np.arange(90) if form.startswith("x") else RANDOM.permutation(90)
    y = np.repeat(Y[:30], 3)
    data = nirapp.Dataset.from_arrays(noise[order], AXIS, sample=ids[order], moisture=y[order])

    def built(**options):
        samples = nirapp.calibrate(data, "moisture", recipe="snv+pls", **options).samples
        return len(samples.sample), y.std() / samples.residuals.std(), samples

    count, rpd, samples = built()
    assert (count, rpd < 1.3, "look like replicates" in caplog.text) == (90, True, True)
    assert len(set(zip(samples.reference, samples.role, samples.fold, strict=True))) == 30
    assert built(replicates="average")[0] == 30
    assert len(set(built(replicates="separate")[2].group)) == 90


def test_counted_ids_with_coarse_values_are_no_replicates():
    ids = np.array([f"fruit-{number}" for number in range(12)], dtype=object)
    assert not any(lookalikes(ids, np.arange(12.0) % 3, ids * 0))


@pytest.mark.parametrize("blank_rows", [slice(None), slice(3)])
def test_a_blank_band_outside_the_crop_does_no_harm(blank_rows):
    spectra = SPECTRA.copy()
    spectra[blank_rows, 21:24] = np.nan
    data = nirapp.Dataset.from_arrays(spectra, AXIS, moisture=Y)
    model = nirapp.calibrate(data, "moisture", recipe="crop(low=1000,high=1350)+pls")
    assert (nirapp.predict(model, data).predicted - Y).std() < 0.2


def test_the_samples_that_cost_the_end_pixels_are_named():
    spectra = SPECTRA.copy()
    spectra[3, 0] = spectra[4, -1] = -0.01
    data = nirapp.Dataset.from_arrays(spectra, AXIS, quantity="reflectance", moisture=Y)
    (note,) = prepare(CalibrationRequest((), "moisture"), data).samples.notes
    assert str(note).startswith("2 wavelengths")
    assert str(note).endswith(": 4, 5.")


def test_suspects_in_the_test_set_are_listed(run, qapp, tmp_path, pdf_text):
    X, y = mixtures(60, 30)
    X[51], y[51] = X[50], y[50]
    y[55] += 9
    X[58, 10:] += 1
    sets = ["cal"] * 48 + ["test"] * 12
    data = write_table(
        tmp_path / "t.csv",
        range(1000, 1300, 10),
        X,
        sample=[f"s{n}x" for n in range(60)],
        fat=y,
        set=sets,
    )
    options = ("--recipe", "pls", "--test", "set=test", "--report", tmp_path / "r.pdf")
    run("calibrate", data, "--target", "fat", "-o", tmp_path / "c.h5", *options)
    listed = (
        pdf_text(tmp_path / "r.pdf")
        .partition("Suspect in the test set")[2]
        .partition("To build")[0]
    )
    assert {"s51x", "s55x", "s58x"} <= set(listed.split())


def test_a_column_gives_one_fold_for_each_of_its_values():
    X, y = mixtures(64, 20)
    years = 2010 + np.arange(64) % 8
    data = nirapp.Dataset.from_arrays(X, range(1000, 1200, 10), fat=y, year=years)
    model = nirapp.calibrate(data, "fat", recipe="pls(components=3)", test="none", folds="year")
    expected = cross_val_predict(
        PLSRegression(3, scale=False), X, y, groups=years, cv=LeaveOneGroupOut()
    )
    assert model.samples.cross_validated == pytest.approx(expected)
