"""Error and intervals on lots that were never seen: `python -m benchmarks.new_lots DATA RECIPE`.

DATA is the folder of public data sets. Its `next_lot.csv` names each task's column of lots, and
holds the error and interval score of a tuned PLS on the same splits.
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import nirapp
from nirapp.records.dataset import Dataset
from nirapp.records.verdicts import Verdict
from nirapp.tasks.lots.decision import Limits, judge

MIN_NEW, MIN_KNOWN = 10, 30
MISS_PENALTY = 40  # 2 / α, as in the interval score of Gneiting and Raftery (2007)


def splits(folder: Path, task: dict[str, str]) -> Iterator[tuple[Dataset, Dataset]]:
    samples = nirapp.read(folder / task["data"] / "data.csv").averaged()
    samples = samples.take(~np.isnan(samples.numbers(task["target"])))
    lots = samples.column(task["lot"])
    # As it stands, with nothing but its lots and its values.
    plain = Dataset.from_arrays(
        samples.values,
        samples.axis,
        quantity="absorbance",
        lot=lots,
        value=samples.numbers(task["target"]),
    )
    for is_new in (lots == lot for lot in dict.fromkeys(lots) if lot != "unknown"):
        if is_new.sum() >= MIN_NEW and (~is_new).sum() >= MIN_KNOWN:
            yield plain.take(~is_new), plain.take(is_new)


def main(folder: Path, recipe: str) -> None:
    figures, means_held = [], []
    for task in csv.DictReader((folder / "next_lot.csv").read_text().splitlines()):
        readings = []
        for known, new in splits(folder, task):
            model = nirapp.calibrate(known, "value", recipe=recipe, test="none")
            found, truth = nirapp.predict(model, new), new.numbers("value")
            is_accepted = found.verdicts != Verdict.REJECTED
            readings.append(np.c_[found.predicted - truth, found.half_widths, is_accepted])
            if is_accepted.sum() > 1:
                lot = judge([found.result(row) for row in range(len(found))], model, Limits())
                means_held.append(abs(lot.mean - truth[is_accepted].mean()) <= lot.half_width)
        errors, half_widths, accepted = np.vstack(readings).T
        misses = np.maximum(abs(errors) - half_widths, 0)
        error = np.sqrt(np.mean(errors**2)) / float(task["pls_rmsep"])
        score = np.mean(2 * half_widths + MISS_PENALTY * misses) / float(task["pls_score"])
        figures.append((error, score, accepted.mean(), np.mean(misses[accepted > 0] == 0)))
        print(task["data"], task["target"], np.round(figures[-1], 2), flush=True)
    error, score = np.exp(np.log(figures)[:, :2].mean(axis=0))
    accepted, covered = np.mean(figures, axis=0)[2:]
    print(f"error {error:.3f}, score {score:.3f}, accepted {accepted:.1%}, covered {covered:.1%}")
    print(f"lot means covered: {sum(means_held)} of {len(means_held)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
