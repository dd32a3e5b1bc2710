"""Fitting a recipe together with the cross-validation that says how good it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.inference.models import Chain
from chemometrics.parallel import run_all
from chemometrics.plots import Diagnostic
from chemometrics.progress import Progress, silent
from chemometrics.recipes import make_recipe


@dataclass(frozen=True)
class Trained:
    model: Chain  # fitted to every sample
    columns: Indices  # that it looks at
    plots: tuple[Diagnostic, ...]
    cross_validated: Floats  # each sample's prediction by a recipe that never saw its fold


def train(
    recipe: str,
    X: Floats,
    y: Floats,
    folds: Indices,
    *,
    axis: Floats | None = None,
    names: Sequence[str] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> Trained:
    """Every learned step, selection and genetic search included, is repeated inside each fold."""
    held_out = [np.zeros(len(y), dtype=bool)] + [folds == fold for fold in np.unique(folds)]
    seeds = [seed, *np.random.SeedSequence(seed).generate_state(len(held_out) - 1).tolist()]

    def fit(number: int, report: Progress) -> Trained:
        held = held_out[number]
        fitted = make_recipe(recipe, seeds[number], axis, names).fit(
            X[~held], y[~held], progress=report
        )
        predicted = fitted.predict(X[held]) if held.any() else np.empty(0)
        return Trained(fitted.chain(), fitted.cropped(), tuple(fitted.plots()), predicted)

    whole, *parts = run_all(fit, range(len(held_out)), progress, "folds")
    cross_validated = np.empty(len(y))
    for held, fold in zip(held_out[1:], parts, strict=True):
        cross_validated[held] = fold.cross_validated
    return Trained(whole.model, whole.columns, whole.plots, cross_validated)
