"""The jujube study's comparisons, on any data. Every choice is made on RMSECV alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.inference.models import ACTIVATIONS
from chemometrics.parallel import run_all
from chemometrics.progress import Progress, part, silent
from chemometrics.validation.figures import correlation, rmse, rpd
from chemometrics.validation.training import Trained, train
from nirapp.formats.writing import Output
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.prepare import Prepared, prepare, source_of
from nirapp.tasks.calibrate.split import Split, split

HIDDEN_SIZES = tuple(range(10, 121, 10))
REPEATS = 3
PRETREATMENTS = ("", "snv", "msc", "vn")
SELECTORS = ("si-pls", "ga-pls", "spa", "si-pls+spa", "ga-pls+spa", "si-pls+ga-pls")
FIGURES = ("rmsec", "rc", "rmsecv", "rmsep", "rp", "rpd")


@dataclass(frozen=True)
class Trial:
    recipe: str
    seed: int
    trained: Trained
    predicted: Floats  # for every prepared sample
    figures: dict[str, float | None]

    @property
    def rmsecv(self) -> float:
        return self.figures["rmsecv"] or 0.0


@dataclass(frozen=True)
class Study:
    prepared: Prepared
    split: Split
    activations: list[Trial]
    hidden_sizes: list[Trial]  # the repeats of each size in turn
    models: list[Trial]
    selectors: list[Trial]
    pretreatment: str  # the best for GA-ELM, which the selectors follow
    network: str  # the GA-ELM of the later stages

    @property
    def best(self) -> Trial:
        return min(self.models + self.selectors, key=lambda trial: trial.rmsecv)


def by_size(trials: Sequence[Trial]) -> Floats:
    return np.reshape([trial.rmsecv for trial in trials], (len(HIDDEN_SIZES), REPEATS))


def _joined(*steps: str) -> str:
    return "+".join(filter(None, steps))


def _try(prepared: Prepared, split: Split, recipe: str, seed: int, progress: Progress) -> Trial:
    X, y, kept, test = prepared.samples.values, prepared.reference, split.calibration, split.test
    axis = prepared.samples.axis
    trained = train(
        recipe,
        X[kept],
        y[kept],
        split.folds[kept],
        axis=axis,
        lots=split.own_lots if split.is_by_lot else None,
        seed=seed,
        progress=progress,
    )
    predicted = trained.model(X)
    own, held = (predicted[kept], y[kept]), (predicted[test], y[test])
    tested = (rmse(*held), correlation(*held), rpd(*held)) if test.any() else (None,) * 3
    figures = (rmse(*own), correlation(*own), rmse(trained.cross_validated, y[kept]), *tested)
    return Trial(recipe, seed, trained, predicted, dict(zip(FIGURES, figures, strict=True)))


def run_study(
    request: CalibrationRequest, generations: int = 100, progress: Progress = silent
) -> Study:
    """As in the study, each stage carries the winners of those before it."""
    prepared, seed = prepare(request, source_of(request).read()), request.seed
    chosen = split(prepared, request.test, seed)

    def run(recipes: Sequence[str], start: float, stop: float, repeats: int = 1) -> list[Trial]:
        return run_all(
            lambda job, report: _try(prepared, chosen, *job, report),
            [(recipe, seed + repeat) for recipe in recipes for repeat in range(repeats)],
            part(progress, start, stop),
            "study",
        )

    def network(activation: str, hidden: int, kind: str = "ga-elm") -> str:
        search = f",generations={generations}" if kind == "ga-elm" and generations != 100 else ""
        return f"{kind}(activation={activation},hidden={hidden}{search})"

    activations = run([network(name, 100) for name in ACTIVATIONS], 0, 0.07)
    activation = list(ACTIVATIONS)[int(np.argmin([trial.rmsecv for trial in activations]))]
    sizes = run([network(activation, size) for size in HIDDEN_SIZES], 0.07, 0.6, REPEATS)
    hidden = HIDDEN_SIZES[int(by_size(sizes).mean(axis=1).argmin())]
    evolved = network(activation, hidden)
    kinds = ("svm", network(activation, hidden, "elm"), evolved)
    models = run([_joined(first, kind) for first in PRETREATMENTS for kind in kinds], 0.6, 0.75)
    errors = {trial.recipe: trial.rmsecv for trial in models}
    pretreatment = min(PRETREATMENTS, key=lambda first: errors[_joined(first, evolved)])
    selectors = run([_joined(pretreatment, selector, evolved) for selector in SELECTORS], 0.75, 1)
    return Study(prepared, chosen, activations, sizes, models, selectors, pretreatment, evolved)


def study_table(study: Study) -> Output:
    comparisons = {
        "activations": study.activations,
        "hidden_sizes": study.hidden_sizes,
        "models": study.models,
        "selectors": study.selectors,
    }
    trials = [(name, trial) for name, tried in comparisons.items() for trial in tried]
    columns = {
        "comparison": [name for name, _ in trials],
        "recipe": [trial.recipe for _, trial in trials],
        "seed": [str(trial.seed) for _, trial in trials],
    }
    for name in FIGURES:
        values = (trial.figures[name] for _, trial in trials)
        columns[name] = ["" if value is None else f"{value:.6g}" for value in values]
    simulated = str(study.prepared.samples.simulated).lower()
    return Output({**columns, "simulated": [simulated] * len(trials)})
