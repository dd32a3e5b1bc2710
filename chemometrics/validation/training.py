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
    otherwise_validated: Floats | None = None  # the same for the other folds


def train(
    recipe: str,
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
) -> Trained:
    """Every learned step, selection and genetic search included, is repeated inside each fold."""
    schemes = [folds] if other_folds is None else [folds, other_folds]
    tests = [(n, scheme == fold) for n, scheme in enumerate(schemes) for fold in np.unique(scheme)]
    held_out = [np.zeros(len(y), dtype=bool)] + [held for _, held in tests]
    seeds = [seed, *np.random.SeedSequence(seed).generate_state(len(held_out) - 1).tolist()]

    def fit(number: int, report: Progress) -> Trained:
        held = held_out[number]
        fitted = make_recipe(recipe, seeds[number], axis, names).fit(
            X[~held], y[~held], progress=report, lots=None if lots is None else lots[~held]
        )
        predicted = fitted.predict(X[held]) if held.any() else np.empty(0)
        return Trained(fitted.chain(), fitted.cropped(), tuple(fitted.plots()), predicted)

    whole, *parts = run_all(fit, range(len(held_out)), progress, "folds")
    validated = np.empty((len(schemes), len(y)))
    for (scheme, held), fold in zip(tests, parts, strict=True):
        validated[scheme, held] = fold.cross_validated
    return Trained(whole.model, whole.columns, whole.plots, *validated)
