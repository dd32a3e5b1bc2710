"""A calibration in the making: the wizard's request, and the results still valid for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from chemometrics.parallel import one_blas_thread
from chemometrics.progress import Progress, part
from chemometrics.splitting import assign_folds
from chemometrics.steps import parse_recipe
from chemometrics.validation.suspects import Suspects
from chemometrics.validation.training import train
from nirapp.messages import InputError
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.request import CalibrationRequest
from nirapp.records.rows import new_id
from nirapp.tasks.calibrate import build
from nirapp.tasks.calibrate.advice import SPECTRAL_RECIPES
from nirapp.tasks.calibrate.prepare import Prepared, load_rows, prepare
from nirapp.tasks.calibrate.split import Split, split
from nirapp.tasks.calibrate.suspects import Suspect, list_suspects, measure_suspects
from nirapp.tasks.load.stamps import stamp
from nirapp.tasks.targets import no_target

MAX_CHECKED_BY_AUTO = 300  # samples; beyond, it would keep the user waiting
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
    _stamp: object = None  # of the files, when they were last looked at

    @classmethod
    def blank(cls) -> "Draft":
        return cls(CalibrationRequest((), ""), SPECTRAL_RECIPES, {})

    def changed(self, **changes: Any) -> "Draft":
        return replace(self, request=replace(self.request, **changes))

    def as_on_disk(self) -> "Draft":
        """Return the draft whose results are stale if a file has been changed."""
        names = filter(None, (*self.request.data, self.request.references))
        return replace(self, _stamp=stamp(list(map(Path, names))))

    def is_outdated(self) -> bool:
        return not self.as_on_disk().is_fresh("rows")

    def _key(self, stage: str) -> object:
        inputs = _INPUTS[stage.partition(" ")[0]]
        return self._stamp, *(getattr(self.request, name) for name in inputs)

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
            raise no_target()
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
        costs = np.array([_cost(recipe) for recipe in self.recipes])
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


def _cost(recipe: str) -> float:
    """Return a rough relative time, so that the progress bar moves evenly."""
    if "ga-" in recipe:
        return 6.0
    return 2.0 if "auto" in recipe else 0.3


def _check(prepared: Prepared, progress: Progress) -> Check:
    rows = prepared.included
    X, y = prepared.samples.values[rows], prepared.reference[rows]
    folds = assign_folds(np.arange(len(y)), seed=0)
    if prepared.samples.names and X.shape[1] < len(y) / 4:
        quick = "ols"
    else:
        quick = "auto" if len(y) <= MAX_CHECKED_BY_AUTO else "pls"
    trained = train(quick, X, y, folds, progress=progress)
    with one_blas_thread():
        measures = measure_suspects(prepared, rows, trained, folds)
    return Check(measures, list_suspects(prepared, rows, trained, measures))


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
