import shutil

import numpy as np
import pandas
import pytest
from PIL import Image

from chemometrics.plots import Listing
from nirapp.records.calibration import Calibration
from nirapp.tasks.companions.folder_watch import FolderWatch
from nirapp.tasks.companions.simulate import INFLUENTIAL_ROWS, TRUE_WINDOWS


def listing(path, title):
    return next(
        one.rows
        for one in Calibration.load(path).plots
        if isinstance(one, Listing) and one.title == title
    )


@pytest.fixture
def data(run, tmp_path):
    def simulate(kind):
        assert run("simulate", tmp_path / f"{kind}.csv", "--kind", kind).status == 0
        return tmp_path / f"{kind}.csv"

    return simulate


def test_cane_finds_the_planted_rows(run, data, tmp_path):
    options = (
        "--predictors",
        "Brix,cake_weight",
        "--recipe",
        "cane-pol",
        "--test",
        "none",
        "--json",
    )
    facts = run(
        "calibrate", data("cane"), "--target", "pol", "-o", tmp_path / "m.h5", *options
    ).json
    listed = {int(row[0]) for row in listing(tmp_path / "m.h5", "Influential rows")}
    assert set(INFLUENTIAL_ROWS) <= listed
    assert len(listed) < 10
    assert (facts["simulated"], facts["willmott_d"] > 0.9) == (True, True)
    assert len(listing(tmp_path / "m.h5", "The best networks")) == 6
    for text, words in (
        ("sample,brix\n1,18\n", "no column 'cake_weight'"),
        ("brix,cake_weight\n18,wet\n", "'wet'"),
    ):
        (tmp_path / "new.csv").write_text(text)
        assert words in run("predict", tmp_path / "m.h5", tmp_path / "new.csv").err


def test_weather_finds_the_true_windows_for_several_targets(run, data, tmp_path):
    options = ("--predictors", "temp*,rain*,sun*,soil*,altitude", "--recipe", "crop-traits")
    path = data("weather")
    assert (
        run(
            "calibrate",
            path,
            "--target",
            "sugar,nicotine",
            "-o",
            tmp_path / "m.h5",
            *options,
        ).status
        == 0
    )
    assert {row[0] for row in listing(tmp_path / "m-sugar.h5", "Inputs kept")} == {
        *TRUE_WINDOWS,
        "soil_ph",
    }
    assert {row[0] for row in listing(tmp_path / "m-nicotine.h5", "Inputs kept")} == {
        "sun6–8",
        "soil_potassium",
    }
    assert listing(tmp_path / "m-sugar.h5", "Relative contributions")[-2][0] == "All weather"
    (sugar,) = (
        row
        for row in run("traits", path, "--grade", "sugar=22:26:30:34").rows
        if row["trait"] == "sugar"
    )
    values = pandas.read_csv(path).sugar
    best, within = values.between(26, 30).mean(), values.between(22, 34).mean()
    shares = [float(sugar[name]) for name in ("best", "suitable", "outside")]
    assert shares == pytest.approx([best, within - best, 1 - within], abs=1e-5)


def test_leaves_from_weights_to_a_watched_folder(run, data, tmp_path):
    model, photos = tmp_path / "m.h5", tmp_path / "leaves-photos"
    facts = run(
        "calibrate",
        data("leaves"),
        "--target",
        "water_loss",
        "--recipe",
        "leaf-water",
        "-o",
        model,
        "--json",
    ).json
    assert (facts["split"], facts["r2"] > 0.97) == ("lots", True)
    kept = [row for row in listing(model, "Variable clusters") if row[-1]]
    assert len(kept) == 4
    assert {row[1].partition("_")[0] for row in kept if abs(float(row[3])) > 0.9} == {
        "colour",
        "texture",
    }
    assert run("predict", model, photos).numbers("predicted")[[0, 11]] == pytest.approx(
        [0, 85], abs=5
    )
    (camera := tmp_path / "camera").mkdir()
    watch = FolderWatch(Calibration.load(model), camera)
    shutil.copy(photos / "simulated-1-11.png", camera)
    assert [len(watch.poll()) for _ in range(3)] == [0, 1, 0]
    Image.open(photos / "simulated-1-11.png").convert("L").save(camera / "grey.png")
    Image.new("RGB", (80, 60), (20, 60, 200)).save(camera / "bare.png")
    (camera / "cut.png").write_bytes((photos / "simulated-1-11.png").read_bytes()[:900])
    for name, words in (("grey", "greyscale"), ("bare", "No leaf"), ("cut", "damaged")):
        outcome = run("predict", model, camera / f"{name}.png")
        assert (outcome.status, words in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "target", "predictors", "recipe"),
    [
        (
            "sugarcane_pol_trial",
            "pol",
            "potassium,nitrogen,stalk_weight,cane_yield,leaf_n,leaf_k",
            "cane-pol",
        ),
        ("weather_cornsoy", "corn", "year,rain*,temp*", "crop-traits"),
    ],
)
def test_real_tables_run_through(
    run, qapp, shared, tmp_path, pdf_text, name, target, predictors, recipe
):
    table, model = shared / "data" / name / "data.csv", tmp_path / "m.h5"
    options = (
        "--predictors",
        predictors,
        "--recipe",
        recipe,
        "--report",
        tmp_path / "m.pdf",
        "--json",
    )
    facts = run("calibrate", table, "--target", target, "-o", model, *options).json
    print(
        "REAL",
        name,
        {key: facts[key] for key in ("rmsecv", "rmsep", "r2", "linear_rmsecv", "linear_rmsep")},
    )
    assert facts["rmsecv"] < 1.2 * facts["linear_rmsecv"]
    # The cane measurements say nothing of pol, and the figures must admit it.
    assert facts["r2_cv"] > 0.6 if target == "corn" else facts["r2_cv"] < 0.1
    assert "Plain linear regression" in pdf_text(tmp_path / "m.pdf")
    assert np.isfinite(run("predict", model, table).numbers("predicted")).all()
