"""A calibration in the making: the wizard's request, and the results still valid for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from chemometrics.parallel import one_blas_thread
from chemometrics.progress import Progress, part
from chemometrics.steps import parse_recipe
from chemometrics.validation.suspects import Suspects
from chemometrics.validation.training import train
from nirapp.messages import InputError
from nirapp.records.calibration import Calibration, InputKind
from nirapp.records.dataset import Dataset, UnusableSamples
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.advice import usual_target
from nirapp.tasks.calibrate.build import build
from nirapp.tasks.calibrate.input_kinds import SPECTRAL_RECIPES
from nirapp.tasks.calibrate.prepare import Prepared, no_target, prepare, properties, source_of
from nirapp.tasks.calibrate.split import Split, split
from nirapp.tasks.calibrate.suspects import Suspect, list_suspects, screen
from nirapp.tasks.load.stamps import stamp

Value = TypeVar("Value")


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
    _usual: tuple[str, ...] = SPECTRAL_RECIPES  # for the kind of input that was last seen

    @classmethod
    def blank(cls) -> "Draft":
        return cls(CalibrationRequest((), ""), SPECTRAL_RECIPES, {})

    def changed(self, **changes: Any) -> "Draft":
        return replace(self, request=replace(self.request, **changes))

    def as_on_disk(self) -> "Draft":
        """Return the draft whose results are stale if a file has been changed."""
        return replace(self, _stamp=stamp(source_of(self.request).files))

    def with_defaults(self) -> "Draft":
        """Return the draft with a property and recipes that suit its data; itself if it has."""
        names, target = properties(self.rows()), self.request.target
        if target and not names:  # its sheet was detached
            return self.changed(target="", exclusions=())
        if names and target not in names:
            return self.changed(target=usual_target(names), exclusions=())
        folds = self.request.folds
        if folds and not folds.isdecimal() and not self.rows().has(folds):  # it was other data's
            return self.changed(folds="")
        prepared = self.prepared()
        usual = prepared.rules.recipes(prepared.samples)
        return self if usual == self._usual else replace(self, recipes=usual, _usual=usual)

    def with_recipe(self, recipe: str, rivals: Sequence[str]) -> "Draft":
        """Return the draft that builds this recipe, and its rivals on the same wavelengths."""
        recipe = "".join(recipe.lower().split())
        crop = recipe.partition("+")[0] + "+" if recipe.startswith("crop") else ""
        if self.prepared().rules.kind != InputKind.SPECTRA:
            rivals = self._usual[1:]
        recipes = dict.fromkeys([recipe, *(crop + rival for rival in rivals)])
        return replace(self, recipes=tuple(recipes))

    def excluding(self, sample: str, reason: str) -> "Draft":
        if not reason.strip():
            raise InputError("no_reason", "Give a reason first. It is recorded in the report.")
        return self.changed(exclusions=(*self.request.exclusions, (sample, reason.strip())))

    def excluding_unusable(self, problem: UnusableSamples) -> "Draft":
        added = [(sample, problem.code.replace("_", " ")) for sample in problem.samples]
        return self.changed(exclusions=(*self.request.exclusions, *added))

    def including(self, sample: str) -> "Draft":
        kept = tuple(entry for entry in self.request.exclusions if entry[0] != sample)
        return self.changed(exclusions=kept)

    def is_outdated(self) -> bool:
        return not self.as_on_disk().is_fresh("rows")

    def _key(self, stage: str) -> object:
        """Return all that the stage's result depends on."""
        request = self.request
        loading = (self._stamp, request.data, request.references, request.reading, request.where)
        if stage == "rows":
            return loading
        target = (request.target, request.unit, request.method)
        preparing = (loading, target, request.predictors, request.exclusions, request.folds)
        return (
            preparing if stage in ("prepared", "check") else (preparing, request.test, request.seed)
        )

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
        return self._kept("rows", source_of(self.request).read)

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
    rows, whole = prepared.included, split(prepared, "none", seed=0)
    X, y = prepared.samples.values[rows], prepared.reference[rows]
    trained = train(
        prepared.rules.quick_recipe(X), X, y, whole.sample_folds[rows], progress=progress
    )
    with one_blas_thread():
        measures = screen(prepared, whole, trained)[1]
    return Check(measures, list_suspects(prepared, rows, trained, measures))
