"""Error beside that of a tuned PLS: `python -m benchmarks.accuracy DATA PANEL RECIPE…`.

DATA is the folder of public data sets, and PANEL its `panel.csv` or `panel_2.csv`, which names the
tasks and holds the tuned PLS's errors. The recipe `wizard` is whichever the wizard would select.
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import nirapp
from chemometrics import make_recipe
from chemometrics.arrays import Floats, Mask
from chemometrics.validation.figures import rmse
from nirapp.records.dataset import Dataset
from nirapp.tasks.calibrate.advice import recommend
from nirapp.tasks.calibrate.input_kinds import SPECTRAL_RECIPES

FOLDS = 4


def samples_of(folder: Path, task: dict[str, str]) -> Dataset:
    rows = nirapp.read(folder / task["data"] / "data.csv", where=task["where"] or ())
    return rows.take(~np.isnan(rows.numbers(task["target"]))).averaged([])


def test_sets(samples: Dataset) -> Iterator[Mask]:
    """Yield the published one, or else those that the stored errors were measured on."""
    if samples.has("set"):
        yield np.asarray(samples.column("set") == "test")
        return
    folds = np.random.RandomState(0).permutation(len(samples)) % FOLDS
    yield from (folds == fold for fold in range(FOLDS))


def predicted(recipe: str, X: Floats, y: Floats, new: Floats) -> Floats:
    if recipe != "wizard":
        return np.asarray(make_recipe(recipe).fit(X, y).predict(new))
    data = Dataset.from_arrays(X, np.arange(X.shape[1]) + 1000, value=y)
    built = [nirapp.calibrate(data, "value", recipe=one, test="none") for one in SPECTRAL_RECIPES]
    return built[recommend(built)[0]].predictor.predict(new)


def main(folder: Path, panel: str, recipe: str) -> None:
    ratios = []
    for task in csv.DictReader((folder / panel).read_text().splitlines()):
        samples = samples_of(folder, task)
        X, y, tests = samples.values, samples.numbers(task["target"]), list(test_sets(samples))
        found = [predicted(recipe, X[~test], y[~test], X[test]) for test in tests]
        error = rmse(np.concatenate(found), np.concatenate([y[test] for test in tests]))
        ratios.append(error / float(task["tuned_pls"]))
        print(f"  {task['data']} {task['target']}: {ratios[-1]:.2f}", flush=True)
    print(f"{recipe}: {np.exp(np.mean(np.log(ratios))):.3f} of tuned PLS, worst {max(ratios):.2f}")


if __name__ == "__main__":
    for name in sys.argv[3:]:
        main(Path(sys.argv[1]), sys.argv[2], name)
