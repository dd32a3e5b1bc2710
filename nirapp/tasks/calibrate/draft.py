"""A calibration in the making: the wizard's request, and the results still valid for it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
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
from nirapp.records.targets import no_target
from nirapp.tasks.calibrate.advice import usual_target
from nirapp.tasks.calibrate.build import build
from nirapp.tasks.calibrate.folds import names_a_column
from nirapp.tasks.calibrate.input_kinds import SPECTRAL_RECIPES
from nirapp.tasks.calibrate.prepare import (
    Files,
    Prepared,
    prepare,
    properties,
    read_rows,
    source_of,
)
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
    _results: dict[tuple[str, str], tuple[object, Any]]  # by property and stage
    others: tuple[str, ...] = ()  # further properties, which are built alike
    _stamp: object = None  # of the files, when they were last looked at
    _usual: tuple[str, ...] = SPECTRAL_RECIPES  # for the kind of input that was last seen

    @classmethod
    def blank(cls) -> "Draft":
        return cls(CalibrationRequest((), ""), SPECTRAL_RECIPES, {})

    def to_text(self) -> str:
        """Return what was entered, for `from_text` after a restart."""
        return json.dumps([self.request.to_json(), self.recipes, self.others, self._usual])

    @classmethod
    def from_text(cls, text: str) -> "Draft":
        try:
            request, recipes, others, usual = json.loads(text)
            entered = CalibrationRequest.from_json(request)
            return cls(entered, tuple(recipes), {}, tuple(others), _usual=tuple(usual))
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
        ):  # there is none, or it is damaged
            return cls.blank()

    def without_file(self, place: int | None) -> "Draft":
        """What was said of the data goes with its first file. None drops every file."""
        data = self.request.data
        kept = () if place is None else data[:place] + data[place + 1 :]
        if place:
            return self.changed(data=kept, exclusions=())
        request = CalibrationRequest(kept, "", references=self.request.references if kept else "")
        return replace(Draft.blank(), request=request)

    def with_target(self, target: str) -> "Draft":
        """A unit and method belong to one property."""
        others = tuple(one for one in self.others if one != target)
        return replace(self, others=others).changed(target=target, unit="", method="")

    def for_each_property(self) -> list["Draft"]:
        return [self, *map(self.with_target, self.others)]

    def changed(self, **changes: Any) -> "Draft":
        return replace(self, request=replace(self.request, **changes))

    def as_on_disk(self) -> "Draft":
        """Return the draft whose results are stale if a file has been changed."""
        return replace(self, _stamp=stamp(source_of(self.request).files))

    def with_defaults(self) -> "Draft":
        """Return the draft with a property and recipes that suit its data; itself if it has."""
        names, target = properties(self.rows()), self.request.target
        if target and not names:  # its sheet was detached
            return self.with_target("").changed(exclusions=())
        if names and target not in names:
            return self.with_target(usual_target(names)).changed(exclusions=())
        if not set(self.others) <= set(names):
            return replace(self, others=tuple(one for one in self.others if one in names))
        folds = self.request.folds
        if names_a_column(folds) and not self.rows().has(folds):  # it was other data's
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
            preparing
            if stage in ("prepared", "check")
            else (preparing, request.test, request.test_share, request.seed)
        )

    def is_fresh(self, stage: str) -> bool:
        if stage == "candidates":
            pairs = product(self.for_each_property(), self.recipes)
            return all(draft.is_fresh(f"candidate {recipe}") for draft, recipe in pairs)
        kept = self._results.get(self._place(stage))
        return kept is not None and kept[0] == self._key(stage)

    def _place(self, stage: str) -> tuple[str, str]:
        return "" if stage == "rows" else self.request.target, stage

    def _kept(self, stage: str, compute: Callable[[], Value]) -> Value:
        key, kept = self._key(stage), self._results.get(self._place(stage))
        if kept is None or kept[0] != key:
            kept = self._results[self._place(stage)] = (key, compute())
        value: Value = kept[1]
        return value

    def _read(self) -> tuple[Dataset, Files]:
        if not self.request.data:
            raise InputError("no_data", "Add a session or files of spectra first.")
        return self._kept("rows", lambda: read_rows(self.request))

    def rows(self) -> Dataset:
        return self._read()[0]

    def prepared(self) -> Prepared:
        if not self.request.target:
            self.rows()
            raise no_target()
        return self._kept("prepared", lambda: prepare(self.request, *self._read()))

    def check(self, progress: Progress) -> Check:
        return self._kept("check", lambda: _check(self.prepared(), progress))

    def split(self) -> Split:
        choices = self.request.test, self.request.seed, self.request.test_share
        return self._kept("split", lambda: split(self.prepared(), *choices))

    def candidates(self, progress: Progress) -> list[Calibration]:
        for recipe in self.recipes:
            parse_recipe(recipe)
        costs = np.array([_cost(recipe) for recipe in self.recipes])
        ends = np.r_[0, costs.cumsum() / costs.sum()]
        return [
            self._candidate(recipe, part(progress, *ends[number : number + 2]))
            for number, recipe in enumerate(self.recipes)
        ]

    def candidates_by_property(self, progress: Progress) -> dict[str, list[Calibration]]:
        drafts = self.for_each_property()
        ends = np.linspace(0, 1, len(drafts) + 1)
        return {
            draft.request.target: draft.candidates(part(progress, *ends[number : number + 2]))
            for number, draft in enumerate(drafts)
        }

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
    return Check(measures, list_suspects(prepared, rows, trained.cross_validated, measures))
