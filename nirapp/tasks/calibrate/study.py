"""The jujube study's comparisons, on any data. Every choice is made on RMSECV alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.inference.models import ACTIVATIONS
from chemometrics.progress import Progress, part, silent
from chemometrics.validation.figures import correlation, rmse, rpd
from chemometrics.validation.training import Trained, train_all
from nirapp.formats.writing import Output
from nirapp.messages import InputError
from nirapp.records.calibration import InputKind
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.prepare import Prepared, prepare, source_of
from nirapp.tasks.calibrate.split import Split, split

HIDDEN_SIZES = tuple(range(10, 121, 10))
REPEATS = 3
PRETREATMENTS = ("", "snv", "msc", "vn")
SELECTORS = ("", "si-pls", "ga-pls", "spa", "si-pls+spa", "ga-pls+spa", "si-pls+ga-pls")
FIGURES = ("rmsec", "rc", "rmsecv", "rmsep", "rp", "rpd")


@dataclass(frozen=True)
class Trial:
    seed: int  # of its network
    trained: Trained
    predicted: Floats  # for every prepared sample
    figures: dict[str, float | None]


@dataclass(frozen=True)
class Tried:
    """One recipe, with a trial for each start of its network."""

    recipe: str
    trials: list[Trial]

    def values(self, figure: str) -> Floats:
        return np.array([trial.figures[figure] for trial in self.trials], dtype=float)

    @property
    def typical(self) -> Trial:
        """The trial of median RMSECV. One wild prediction must not decide a comparison."""
        ranked = sorted(self.trials, key=lambda trial: trial.figures["rmsecv"] or 0.0)
        return ranked[len(ranked) // 2]

    @property
    def rmsecv(self) -> float:
        return self.typical.figures["rmsecv"] or 0.0


def lowest(tried: Sequence[Tried]) -> int:
    return int(np.argmin([one.rmsecv for one in tried]))


@dataclass(frozen=True)
class Study:
    prepared: Prepared
    split: Split
    is_published: bool
    activations: list[Tried]
    hidden_sizes: list[Tried]
    models: list[Tried]
    selectors: list[Tried]  # one for each of SELECTORS, and then the PLS baseline
    network: str  # the GA-ELM of the later stages

    @property
    def winner(self) -> Tried:
        """The best of the GA-ELMs, with which the study ends."""
        return self.selectors[lowest(self.selectors[:-1])]


def _joined(*steps: str) -> str:
    return "+".join(filter(None, steps))


def _trial(prepared: Prepared, chosen: Split, trained: Trained, seed: int) -> Trial:
    y, kept, test = prepared.reference, chosen.calibration, chosen.test
    predicted = trained.model(prepared.samples.values)
    own, held = (predicted[kept], y[kept]), (predicted[test], y[test])
    tested = (rmse(*held), correlation(*held), rpd(*held)) if test.any() else (None,) * 3
    figures = (rmse(*own), correlation(*own), rmse(trained.cross_validated, y[kept]), *tested)
    return Trial(seed, trained, predicted, dict(zip(FIGURES, figures, strict=True)))


def _try(
    prepared: Prepared, chosen: Split, recipes: Sequence[str], seed: int, progress: Progress
) -> list[Tried]:
    kept = chosen.calibration
    jobs = [(one, repeat) for one in recipes for repeat in range(REPEATS if "elm" in one else 1)]
    trained = train_all(
        jobs,
        prepared.samples.values[kept],
        prepared.reference[kept],
        chosen.folds[kept],
        axis=prepared.samples.axis,
        lots=chosen.own_lots if chosen.is_by_lot else None,
        seed=seed,
        progress=progress,
    )
    tried = {recipe: Tried(recipe, []) for recipe in recipes}
    for (recipe, repeat), one in zip(jobs, trained, strict=True):
        tried[recipe].trials.append(_trial(prepared, chosen, one, seed + repeat))
    return list(tried.values())


def run_study(
    request: CalibrationRequest,
    generations: int | None = None,
    progress: Progress = silent,
    *,
    published: bool = False,
) -> Study:
    """As in the study, each stage carries the winners of those before it.

    `published` takes the methods and the split as the paper has them. With `generations`, every
    GA-ELM runs that many.
    """
    prepared = prepare(request, source_of(request).read())
    if prepared.rules.kind != InputKind.SPECTRA:
        raise InputError("study_needs_spectra", "The study compares methods for spectra only.")
    test = request.test or ("spxy" if published else "")
    chosen = split(prepared, test, request.seed, request.test_share)

    def run(recipes: Sequence[str], start: float, stop: float) -> list[Tried]:
        return _try(prepared, chosen, recipes, request.seed, part(progress, start, stop))

    def network(activation: str, hidden: int, kind: str = "ga-elm") -> str:
        options = [f"activation={activation}", f"hidden={hidden}"]
        options += [f"generations={generations}"] * (kind == "ga-elm" and generations is not None)
        return f"{kind}({','.join(options + ['published=1'] * published)})"

    def in_form(selectors: str) -> str:
        steps = selectors.split("+")
        return _joined(
            *(f"{s}(published=1)" if published and s in ("spa", "ga-pls") else s for s in steps)
        )

    activations = run([network(name, 100) for name in ACTIVATIONS], 0, 0.1)
    activation = list(ACTIVATIONS)[lowest(activations)]
    sizes = run([network(activation, size) for size in HIDDEN_SIZES], 0.1, 0.35)
    hidden = HIDDEN_SIZES[lowest(sizes)]
    evolved = network(activation, hidden)
    kinds = ("pls", "svm", network(activation, hidden, "elm"), evolved)
    models = run([_joined(first, kind) for first in PRETREATMENTS for kind in kinds], 0.35, 0.6)
    by_recipe = {one.recipe: one for one in models}
    first = PRETREATMENTS[lowest([by_recipe[_joined(one, evolved)] for one in PRETREATMENTS])]
    selected = run([_joined(first, in_form(one), evolved) for one in SELECTORS[1:]], 0.6, 1)
    selectors = [by_recipe[_joined(first, evolved)], *selected, by_recipe[_joined(first, "pls")]]
    return Study(prepared, chosen, published, activations, sizes, models, selectors, evolved)


def _cell(value: float | None) -> str:
    return "" if value is None else f"{value:.6g}"


def study_table(study: Study) -> Output:
    """Return one row a trial. `rmsecv_sd` is over the repeats of its recipe."""
    rows = []
    for comparison in ("activations", "hidden_sizes", "models", "selectors"):
        for one in getattr(study, comparison):
            spread = one.values("rmsecv").std(ddof=1) if len(one.trials) > 1 else None
            rows += [
                {
                    "comparison": comparison,
                    "recipe": one.recipe,
                    "seed": str(trial.seed),
                    **{name: _cell(value) for name, value in trial.figures.items()},
                    "simulated": str(study.prepared.samples.simulated).lower(),
                    "rmsecv_sd": _cell(spread),
                    "variables": str(trial.trained.variables),
                    "form": "published" if study.is_published else "nirapp",
                }
                for trial in one.trials
            ]
    return Output({name: [row[name] for row in rows] for name in rows[0]})
