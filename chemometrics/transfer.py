"""Carrying a model to another instrument or season, and choosing how by cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices, Mask
from chemometrics.inference.models import Blend, Chain, Linear, Model
from chemometrics.inference.transforms import Banded
from chemometrics.parallel import run_all
from chemometrics.progress import Progress, part
from chemometrics.validation.figures import correlation, rmse

NONE, BIAS, SLOPE, PDS, REFIT = "none", "bias", "slope", "pds", "refit"
PDS_WINDOWS = (5, 9)
PDS_PENALTIES = 10.0 ** np.arange(-5, -0.9, 0.5)  # of the window's total variance
MIN_PAIRS = 6
MIN_FOR_SLOPE = 8
AVERAGES = ("pds+refit", "bias+refit", "slope+refit", "bias+pds")
# A line that is fitted to weakly correlated values is too flat, so wet lots would read drier.
MIN_SLOPE_CORRELATION = 0.9
MIN_GAIN = 0.05  # below this share of the error, a method has not helped


def interpolation(source: Floats, target: Floats) -> Banded:
    """Return the linear interpolation from one rising axis to another, level beyond its ends."""
    place = np.interp(target, source, np.arange(len(source)))
    left = np.minimum(place.astype(np.intp), len(source) - 2)
    return Banded(
        np.c_[left, left + 1], np.c_[left + 1 - place, place - left], np.zeros(len(target))
    )


def fit_pds(
    secondary: Floats, primary: Floats, source: Floats, target: Floats, model: Model
) -> Banded:
    """Piecewise direct standardisation (Wang et al., 1991) from the same samples on both axes.

    Each primary wavelength is ridge-regressed on a window of the secondary's. The window and the
    ridge are those whose leave-one-out spectra change the model's predictions least.
    """
    nearest = np.rint(np.interp(target, source, np.arange(len(source)))).astype(np.intp)
    wanted = model(primary)
    centred = (primary - primary.mean(axis=0)).T
    candidates = []
    for width in sorted({min(width, len(source)) for width in PDS_WINDOWS}):
        indices = np.clip(nearest - width // 2, 0, len(source) - width)[:, None] + np.arange(width)
        windows = (secondary - secondary.mean(axis=0))[:, indices].transpose(1, 0, 2)
        U, s, Vt = np.linalg.svd(windows, full_matrices=False)
        along = np.einsum("wns,wn->ws", U, centred)
        for penalty in PDS_PENALTIES:
            inverse = s / (s**2 + penalty * np.sum(s**2, axis=1, keepdims=True) + 1e-300)
            freedom = 1 - 1 / len(primary) - np.einsum("wns,ws->wn", U**2, s * inverse)
            residuals = centred - np.einsum("wns,ws->wn", U, s * inverse * along)
            error = rmse(model(primary - (residuals / np.maximum(freedom, 1e-9)).T), wanted)
            candidates.append((error, indices, np.einsum("wsk,ws->wk", Vt, inverse * along)))
    _, indices, weights = min(candidates, key=lambda candidate: candidate[0])
    unshifted = Banded(indices, weights, np.zeros(len(target)))
    return Banded(indices, weights, (primary - unshifted(secondary)).mean(axis=0))


def _rescaled(model: Model, slope: float, intercept: float, variables: int) -> Model:
    return Blend((model, Linear(np.zeros(variables), intercept)), np.array([slope, 1.0]))


@dataclass(frozen=True)
class Transfer:
    """A parent model with its training rows, and the new samples."""

    model: Model
    fit: Callable[[Floats, Floats, Progress], Model]  # the parent's recipe
    is_plain: bool  # `fit` on the old rows gives the parent, so it can be rebuilt without some
    old_axis: Floats
    old_X: Floats
    old_y: Floats
    axis: Floats
    X: Floats
    y: Floats
    paired: Floats  # the new samples on the old instrument; NaN rows where there is none
    twins: Indices  # each new sample's row among the old ones, or −1

    @property
    def has_pair(self) -> Mask:
        return np.asarray(~np.isnan(self.paired).any(axis=1))

    def allowed(self) -> list[str]:
        can = {SLOPE: len(self.y) >= MIN_FOR_SLOPE, PDS: self.has_pair.sum() >= MIN_PAIRS}
        return [name for name in (NONE, BIAS, SLOPE, PDS, REFIT) if can.get(name, True)]

    def advisable(self) -> list[str]:
        """Return the methods among which the one with the lowest error can safely be taken."""
        predicted = self.model(interpolation(self.axis, self.old_axis)(self.X))
        is_firm = (correlation(predicted, self.y) or 0.0) >= MIN_SLOPE_CORRELATION
        return [name for name in self.allowed() if name != SLOPE or is_firm]

    def _models(self, methods: Sequence[str], held: Mask, progress: Progress) -> dict[str, Model]:
        """Fit each method without the held samples, on either instrument."""
        X = self.X[~held]
        y = self.y[~held]
        is_old = ~np.isin(np.arange(len(self.old_y)), self.twins[held])
        old_X, old_y, parent = self.old_X[is_old], self.old_y[is_old], self.model
        if self.is_plain and not is_old.all():
            parent = self.fit(old_X, old_y, part(progress, 0, 0.5))
        to_old = interpolation(self.axis, self.old_axis)
        unadjusted = Chain((to_old,), parent)
        predicted = unadjusted(X)
        models: dict[str, Model] = {NONE: unadjusted}
        models[BIAS] = _rescaled(unadjusted, 1, float(np.mean(y - predicted)), X.shape[1])
        if SLOPE in methods:
            slope = np.cov(predicted, y)[0, 1] / (predicted.var(ddof=1) or np.inf)
            models[SLOPE] = _rescaled(
                unadjusted, slope, float(np.mean(y - slope * predicted)), X.shape[1]
            )
        if PDS in methods:
            pairs = self.has_pair & ~held
            models[PDS] = Chain(
                (fit_pds(self.X[pairs], self.paired[pairs], self.axis, self.old_axis, parent),),
                parent,
            )
        if REFIT in methods:
            rows = np.vstack([old_X, to_old(X)])
            values = np.concatenate([old_y, y])
            models[REFIT] = Chain((to_old,), self.fit(rows, values, part(progress, 0.5, 1)))
        return models

    def cross_validate(
        self, methods: Sequence[str], folds: Indices, progress: Progress
    ) -> tuple[dict[str, Model], dict[str, Floats]]:
        """Return each method fitted to all the new samples, and its out-of-fold predictions."""
        held_out = [np.zeros(len(self.y), dtype=bool)] + [
            folds == fold for fold in np.unique(folds)
        ]
        whole, *parts = run_all(
            lambda held, report: self._models(methods, held, report), held_out, progress, "adjust"
        )
        predictions = {name: np.empty(len(self.y)) for name in whole}
        for held, models in zip(held_out[1:], parts, strict=True):
            for name, model in models.items():
                predictions[name][held] = model(self.X[held])
        return whole, predictions


def averaged(name: str, models: dict[str, Model]) -> Model:
    """A name such as `pds+refit` is the mean of those methods' predictions."""
    members = tuple(models[one] for one in name.split("+"))
    return (
        members[0] if len(members) == 1 else Blend(members, np.full(len(members), 1 / len(members)))
    )


def with_averages(
    predictions: dict[str, Floats], names: Sequence[str] = AVERAGES
) -> dict[str, Floats]:
    possible = (name for name in names if set(name.split("+")) <= predictions.keys())
    means = {
        name: np.mean([predictions[one] for one in name.split("+")], axis=0) for name in possible
    }
    return predictions | means


def best_method(predictions: dict[str, Floats], y: Floats) -> str:
    errors = {name: rmse(predicted, y) for name, predicted in predictions.items()}
    best = min(errors, key=errors.__getitem__)
    return best if errors[best] < (1 - MIN_GAIN) * errors[NONE] else NONE
