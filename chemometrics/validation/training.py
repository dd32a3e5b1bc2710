"""Fitting a recipe together with the cross-validation that says how good it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.inference.models import Chain, Model
from chemometrics.parallel import run_all
from chemometrics.plots import Diagnostic
from chemometrics.progress import Progress, part, silent
from chemometrics.recipes import Fitted, Recipe, make_recipe

_NO_MODEL = Chain((), Model())


@dataclass(frozen=True)
class Trained:
    model: Chain  # fitted to every sample
    columns: Indices  # that it looks at
    plots: tuple[Diagnostic, ...]
    variables: int  # that its last step is given
    components: int | None  # if its last step has any
    cross_validated: Floats  # each sample's prediction by a recipe that never saw its fold
    otherwise_validated: Floats | None = None  # the same for the other folds


def _outcome(fitted: Recipe, held_out: Floats) -> Trained:
    return Trained(
        fitted.chain(),
        fitted.cropped(),
        tuple(fitted.plots()),
        fitted[-1].n_features_in_,
        getattr(fitted[-1], "n_components_", None),
        fitted.predict(held_out) if len(held_out) else np.empty(0),
    )


def train_all(
    recipes: Sequence[tuple[str, int]],
    X: Floats,
    y: Floats,
    folds: Indices,
    *,
    axis: Floats | None = None,
    names: Sequence[str] = (),
    lots: Indices | None = None,
    other_folds: Indices | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Trained]:
    """Every learned step, selection and genetic search included, is repeated inside each fold.

    Each recipe comes with a number that is added to its model's seed. Steps with which several
    recipes begin are fitted only once.
    """
    schemes = [folds] if other_folds is None else [folds, other_folds]
    tests = [(n, scheme == fold) for n, scheme in enumerate(schemes) for fold in np.unique(scheme)]
    held_out = [np.zeros(len(y), dtype=bool)] + [held for _, held in tests]
    seeds = [seed, *np.random.SeedSequence(seed).generate_state(len(held_out) - 1).tolist()]

    def fit(number: int, report: Progress) -> list[Trained]:
        held, known, outcomes = held_out[number], Fitted(), []
        own = X[~held], y[~held]
        for place, (text, repeat) in enumerate(recipes):
            recipe = make_recipe(text, seeds[number], axis, names)
            if repeat:
                recipe[-1].set_params(random_state=(seeds[number] + repeat) % 2**32)
            share = part(report, place / len(recipes), (place + 1) / len(recipes))
            recipe.fit(*own, share, None if lots is None else lots[~held], known)
            outcome = _outcome(recipe, X[held])
            # Only the whole fit's model is kept: a thousand folds' would fill the memory.
            outcomes.append(replace(outcome, model=_NO_MODEL, plots=()) if number else outcome)
        return outcomes

    trained = []
    for whole, *parts in zip(*run_all(fit, range(len(held_out)), progress, "folds"), strict=True):
        validated = np.empty((len(schemes), len(y)))
        for (scheme, held), fold in zip(tests, parts, strict=True):
            validated[scheme, held] = fold.cross_validated
        others = None if other_folds is None else validated[1]
        trained.append(replace(whole, cross_validated=validated[0], otherwise_validated=others))
    return trained


def train(recipe: str, X: Floats, y: Floats, folds: Indices, **options: Any) -> Trained:
    """Return what `train_all` gives for one recipe."""
    return train_all([(recipe, 0)], X, y, folds, **options)[0]
