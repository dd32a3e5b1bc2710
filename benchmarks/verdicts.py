"""Coverage of the intervals and rates of rejection: `python -m benchmarks.verdicts DATA [RECIPE]`.

DATA is the folder of public data sets, with `panel.csv` and `NAME/data.csv`.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.steps import DEFAULT_RECIPE
from instrument.acquisition import Acquirer, Settings
from instrument.mock import MockSpectrometer
from instrument.referencing import reflectance
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.request import CalibrationRequest
from nirapp.records.session_dataset import session_dataset
from nirapp.records.verdicts import Verdict
from nirapp.tasks.bench.simulate import simulated_session
from nirapp.tasks.calibrate.build import build
from nirapp.tasks.calibrate.prepare import prepare
from nirapp.tasks.calibrate.split import split
from nirapp.tasks.load import load
from nirapp.tasks.predict import predict

RECIPE = sys.argv[2] if len(sys.argv) > 2 else DEFAULT_RECIPE


def calibrated(rows: Dataset, target: str) -> Calibration:
    request = CalibrationRequest((), target, RECIPE, folds="5")
    prepared = prepare(request, rows)
    return build(request, prepared, split(prepared, "none", 0))


def rejected(calibration: Calibration, like: Dataset, spectra: Floats) -> list[bool]:
    given = Dataset.from_arrays(spectra, like.axis, quantity=like.quantity)
    return list(predict(calibration, given).verdicts == Verdict.REJECTED)


def tasks(folder: Path) -> Iterator[tuple[str, Dataset, str]]:
    for task in csv.DictReader((folder / "panel.csv").read_text().splitlines()):
        rows = load(
            folder / task["data"] / "data.csv", where=[task["where"]] if task["where"] else []
        )
        samples = rows.averaged()
        if not samples.has("set"):
            yield (
                task["data"],
                samples.take(~np.isnan(samples.numbers(task["target"]))),
                task["target"],
            )


def on_the_panel(folder: Path, rates: dict[str, list[bool]]) -> None:
    panel = list(tasks(folder))
    for name, samples, target in panel:
        folds = np.random.RandomState(0).permutation(len(samples)) % 4
        for fold in range(4):
            calibration = calibrated(samples.take(folds != fold), target)
            test = samples.take(folds == fold)
            found = predict(calibration, test)
            errors = abs(found.predicted - test.numbers(target))
            rates["covered by the interval"] += list(errors <= found.half_widths)
            rates["good samples rejected"] += rejected(calibration, test, test.values)
            rates["reversed axis rejected"] += rejected(calibration, test, test.values[:, ::-1])
            rates["other quantity rejected"] += rejected(calibration, test, 10**-test.values)
        for other_name, other, _ in panel:
            if other_name[:5] != name[:5] and not {name, other_name} <= {
                "perten_wheat",
                "wheat_kalivas",
            }:
                moved = np.array(
                    [np.interp(samples.axis, other.axis, one) for one in other.values[:20]]
                )
                rates["other material rejected"] += rejected(calibration, samples, moved)


def on_second_instruments(folder: Path, rates: dict[str, list[bool]]) -> None:
    for name, target, first, second, own in (
        ("corn", "moisture", "m5", "mp5", []),
        ("tablets_idrc2002", "assay", "spectrometer1", "spectrometer2", ["set=cal"]),
    ):
        path = folder / name / "data.csv"
        calibration = calibrated(load(path, where=[f"instrument={first}", *own]), target)
        other = load(path, where=[f"instrument={second}"])
        rates[f"{name} from {second} rejected"] = rejected(calibration, other, other.values)


def on_the_simulator(rates: dict[str, list[bool]]) -> None:
    fruit, fresh = (session_dataset(simulated_session(count, count)) for count in (170, 1100))
    calibration = calibrated(fruit, "moisture")
    fresh = fresh.averaged()
    mock = MockSpectrometer(0)
    acquirer = Acquirer(mock)
    dark = acquirer.read(Settings()).counts
    mock.show_white_tile()
    white = acquirer.read(Settings()).counts
    scenes = {"fruit": fresh.values, "absorbance": -np.log10(np.maximum(fresh.values, 1e-3))}
    for name, show in (
        ("white tile", mock.show_white_tile),
        ("empty stage", mock.show_empty_stage),
    ):
        show()
        counts = np.array([acquirer.read(Settings()).counts for _ in range(300)])
        scenes[name] = reflectance(counts, dark, white, 3)
    for name, spectra in scenes.items():
        rates[f"simulated {name} rejected"] = rejected(calibration, fresh, spectra)


def main() -> None:
    rates: dict[str, list[bool]] = defaultdict(list)
    on_the_panel(Path(sys.argv[1]), rates)
    on_second_instruments(Path(sys.argv[1]), rates)
    on_the_simulator(rates)
    for name, outcomes in rates.items():
        print(f"{name}: {np.mean(outcomes):.1%} of {len(outcomes)}")


if __name__ == "__main__":
    main()
