"""A calibration in the making: the wizard's request, and the results still valid for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from chemometrics.features.names import PHOTO_FEATURES
from chemometrics.features.periods import PERIOD
from chemometrics.parallel import one_blas_thread
from chemometrics.progress import Progress, part
from chemometrics.splitting import assign_folds
from chemometrics.steps import DEFAULT_RECIPE, parse_recipe
from chemometrics.validation.comparison import is_clearly_better
from chemometrics.validation.figures import rmse
from chemometrics.validation.suspects import Suspects
from chemometrics.validation.training import train
from nirapp.messages import InputError, Message
from nirapp.records.calibration import CALIBRATION, Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.request import CalibrationRequest
from nirapp.records.rows import new_id
from nirapp.tasks.calibrate import build
from nirapp.tasks.prepare import Prepared, load_rows, prepare
from nirapp.tasks.split import Split, split
from nirapp.tasks.suspects import Suspect, list_suspects, measure_suspects

ADVISED_SAMPLES = 60
NARROW_SPREAD = 0.04  # SD over mean; reference methods are seldom much better than 1.5 %

Value = TypeVar("Value")

_LOADING = ("data", "references", "reading", "where")
_PREPARING = (*_LOADING, "predictors", "target", "exclusions", "unit", "method")
_INPUTS = {
    "rows": _LOADING,
    "prepared": _PREPARING,
    "check": _PREPARING,
    "split": (*_PREPARING, "test", "seed"),
    "candidate": (*_PREPARING, "test", "seed"),
}


@dataclass(frozen=True)
class Check:
    measures: Suspects  # of the included samples
    suspects: list[Suspect]


@dataclass(frozen=True)
class Draft:
    """Changing a request gives a new draft. Drafts share results, kept by their inputs."""

    request: CalibrationRequest
    recipes: tuple[str, ...]  # the first is preferred
    _results: dict[str, tuple[object, Any]]

    @classmethod
    def blank(cls) -> "Draft":
        return cls(CalibrationRequest((), ""), (DEFAULT_RECIPE, "snv+pls", "auto"), {})

    def changed(self, **changes: Any) -> "Draft":
        return replace(self, request=replace(self.request, **changes))

    def _key(self, stage: str) -> object:
        return tuple(getattr(self.request, name) for name in _INPUTS[stage.partition(" ")[0]])

    def is_fresh(self, stage: str) -> bool:
        if stage == "candidates":
            return all(self.is_fresh(f"candidate {recipe}") for recipe in self.recipes)
        return stage in self._results and self._results[stage][0] == self._key(stage)

    def _kept(self, stage: str, compute: Callable[[], Value]) -> Value:
        key, kept = self._key(stage), self._results.get(stage)
        if kept is None or kept[0] != key:
            kept = self._results[stage] = (key, compute())
        value: Value = kept[1]
        return value

    def rows(self) -> Dataset:
        if not self.request.data:
            raise InputError("no_data", "Add a session or files of spectra first.")
        return self._kept("rows", lambda: load_rows(self.request))

    def prepared(self) -> Prepared:
        if not self.request.target:
            self.rows()
            raise InputError(
                "no_target", "These spectra have no reference values. Attach a sheet of them."
            )
        return self._kept("prepared", lambda: prepare(self.request, self.rows()))

    def check(self, progress: Progress) -> Check:
        return self._kept("check", lambda: _check(self.prepared(), progress))

    def split(self) -> Split:
        return self._kept(
            "split", lambda: split(self.prepared(), self.request.test, self.request.seed)
        )

    def candidates(self, progress: Progress) -> list[Calibration]:
        for recipe in self.recipes:
            parse_recipe(recipe)
        # A search takes several times as long as the rest.
        costs = np.array(
            [
                6.0 if "ga-" in recipe else 2.0 if "auto" in recipe else 0.3
                for recipe in self.recipes
            ]
        )
        ends = np.r_[0, costs.cumsum() / costs.sum()]
        return [
            self._candidate(recipe, part(progress, *ends[number : number + 2]))
            for number, recipe in enumerate(self.recipes)
        ]

    def _candidate(self, recipe: str, progress: Progress) -> Calibration:
        request = replace(self.request, recipe=recipe)
        return self._kept(
            f"candidate {recipe}", lambda: build(request, self.prepared(), self.split(), progress)
        )


def _check(prepared: Prepared, progress: Progress) -> Check:
    rows = prepared.included
    X, y = prepared.samples.values[rows], prepared.reference[rows]
    folds = assign_folds(np.arange(len(y)), seed=0)
    quick = (
        "ols"
        if prepared.samples.names and X.shape[1] < len(y) / 4
        else "auto"
        if len(y) <= 300
        else "pls"
    )
    trained = train(quick, X, y, folds, progress=progress)
    with one_blas_thread():
        measures = measure_suspects(prepared, rows, trained, folds)
    return Check(measures, list_suspects(prepared, rows, trained, measures))


def usual_recipes(samples: Dataset) -> tuple[str, ...]:
    """Return the recipes that suit this kind of predictor, the preferred one first."""
    if not samples.names:
        return Draft.blank().recipes
    if set(samples.names) & set(PHOTO_FEATURES):
        return ("leaf-water", "clusters+ols")
    has_periods = sum(bool(PERIOD.fullmatch(name)) for name in samples.names) >= 3
    return ("crop-traits" if has_periods else "cane-pol", "ols")


def advice(prepared: Prepared) -> list[Message]:
    reference, notes = prepared.reference[prepared.included], []
    if len(reference) < ADVISED_SAMPLES:
        notes.append(
            Message(
                "few_samples",
                "{count} samples are too few for a dependable calibration. Aim for at least "
                "{advised}, and better 200.",
                count=len(reference),
                advised=ADVISED_SAMPLES,
            )
        )
    if reference.std() < NARROW_SPREAD * abs(reference.mean()):
        notes.append(
            Message(
                "narrow_range",
                "The reference values span a narrow range ({low:g} to {high:g}). "
                "Add samples from both extremes.",
                low=reference.min(),
                high=reference.max(),
            )
        )
    return notes


def recommend(candidates: Sequence[Calibration]) -> tuple[int, Message]:
    """The first stays unless another is better by more than the noise. No test sample is used."""
    first = candidates[0].samples
    own = first.role == CALIBRATION
    errors = [(one.samples.cross_validated - first.reference)[own] for one in candidates]
    sizes = [rmse(error, np.zeros(1)) for error in errors]
    better = [
        number
        for number, error in enumerate(errors)
        if sizes[number] < sizes[0] and is_clearly_better(error, errors[0], first.group[own])
    ]
    preferred = candidates[0].request.recipe
    if not better:
        return 0, Message(
            "preferred_stays",
            "{recipe} stays selected: no other is better by more than the noise in a paired "
            "comparison.",
            recipe=preferred,
        )
    best = min(better, key=sizes.__getitem__)
    return best, Message(
        "another_wins",
        "{recipe} is selected: its cross-validated error is {gain:.0%} lower than that of "
        "{preferred}, which is more than the noise in a paired comparison.",
        recipe=candidates[best].request.recipe,
        gain=1 - sizes[best] / sizes[0],
        preferred=preferred,
    )


def finished(
    chosen: Calibration, name: str, notes: str, compared: Sequence[str], tests_seen: int
) -> Calibration:
    """Return it under its name, with a record of what it was chosen from."""
    return replace(
        chosen,
        id=new_id(),
        name=name,
        request=replace(chosen.request, name=name, notes=notes),
        facts=chosen.facts | {"compared": list(compared), "tests_seen": tests_seen},
    )
