"""`auto`: a weighted blend of simple models on a bank of pretreatments."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain, product

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import Regressor
from chemometrics.filters import savitzky_golay
from chemometrics.inference.models import Blend, Chain, KernelExpansion, Linear, Model
from chemometrics.inference.transforms import NormalVariate, Transform, apply_all
from chemometrics.parallel import run_all
from chemometrics.plots import Listing
from chemometrics.progress import Event, Progress
from chemometrics.regression.members import Member, kernel_members, pls_member, ridge_members
from chemometrics.translatable import N_

WINDOWS = (9, 25)
SHARPNESS = 0.7  # times √n: more samples tell the members' errors apart better
MAX_POWER = 20.0
LOT_POWER = 8.0  # an error that rests on lots is as noisy with many samples as with few
NEGLIGIBLE = 0.01  # the share of the weight that the weakest members are dropped for


def pretreatment_bank(variables: int) -> dict[str, tuple[Transform, ...]]:
    """SNV after a derivative removes a gain that a sloping baseline hides from SNV before it."""
    snv = NormalVariate()
    bank: dict[str, tuple[Transform, ...]] = {"none": ()}
    if variables >= WINDOWS[0]:
        bank["snv"] = (snv,)
    for order, window in product((1, 2), WINDOWS):
        if 2 * window <= variables:
            name = f"sg{order}(window={window})"
            derivative = savitzky_golay(window, order)
            bank[name] = (derivative,)
            bank[f"snv+{name}"], bank[f"{name}+snv"] = (snv, derivative), (derivative, snv)
    return bank


def _merged(weighted: list[tuple[float, Member]]) -> Model:
    """Add up one pretreatment's members into at most one linear and one kernel model."""
    linear = [(w, m.model) for w, m in weighted if isinstance(m.model, Linear)]
    kernels = [(w, m.model) for w, m in weighted if isinstance(m.model, KernelExpansion)]
    parts: list[Model] = []
    if linear:
        coefficients = np.sum([weight * model.coefficients for weight, model in linear], axis=0)
        parts.append(
            Linear(coefficients, sum(weight * model.intercept for weight, model in linear))
        )
    if kernels:
        parts.append(
            replace(
                kernels[0][1],
                lengths=np.concatenate([model.lengths for _, model in kernels]),
                weights=np.concatenate([weight * model.weights for weight, model in kernels]),
                intercept=sum(weight * model.intercept for weight, model in kernels),
            )
        )
    return Blend(tuple(parts), np.ones(len(parts)))


def blend_weights(errors: Floats, power: float) -> Floats:
    errors = errors + np.finfo(float).tiny
    weights = (errors.min() / errors) ** power
    rising = weights.argsort(kind="stable")
    weights[rising[weights[rising].cumsum() < NEGLIGIBLE * weights.sum()]] = 0
    return np.asarray(weights / weights.sum())


class AutoRegressor(Regressor):
    """Ridge, PLS and kernel ridge on many pretreatments, weighted by cross-validated error.

    It has no parameters, and takes spectra of shape (n_samples, n_wavelengths) that are not yet
    pretreated. Blending beats choosing, since the best member's lead is mostly noise.

    Attributes
    ----------
    weights_ : dict of (str, str) to float
        The weight of each pretreatment and kind of model, largest first. They sum to 1.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Blend:
        bank = pretreatment_bank(X.shape[1])

        def fit_members(name: str, report: Progress) -> list[tuple[str, Member]]:
            treated = apply_all(bank[name], X)
            if np.isnan(treated).any():  # SNV is undefined for one of the samples
                return []
            report(Event("auto", 0.1))
            members = [*ridge_members(treated, y, self.lots_), pls_member(treated, y, self.lots_)]
            report(Event("auto", 0.5))
            return [(name, member) for member in members + kernel_members(treated, y, self.lots_)]

        fitted = list(chain.from_iterable(run_all(fit_members, list(bank), progress, "auto")))
        power = min(SHARPNESS * np.sqrt(len(y)), MAX_POWER) if self.lots_ is None else LOT_POWER
        weights = blend_weights(np.array([member.error for _, member in fitted]), power)
        by_pretreatment: dict[str, list[tuple[float, Member]]] = defaultdict(list)
        shares: dict[tuple[str, str], float] = defaultdict(float)
        for weight, (name, member) in zip(weights.tolist(), fitted, strict=True):
            if weight:
                by_pretreatment[name].append((weight, member))
                shares[name, member.family] += weight
        self.weights_ = dict(sorted(shares.items(), key=lambda item: -item[1]))
        rows = [(*key, f"{share:.0%}") for key, share in self.weights_.items() if share >= 0.02]
        self.plots_.append(
            Listing.of(
                N_("What carries the weight"), (N_("Pretreatment"), N_("Model"), N_("Weight")), rows
            )
        )
        chains = tuple(
            Chain(bank[name], _merged(members)) for name, members in by_pretreatment.items()
        )
        return Blend(chains, np.ones(len(chains)))
