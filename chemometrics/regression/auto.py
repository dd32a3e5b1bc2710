"""`auto`: a weighted blend of simple models on a bank of pretreatments."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import chain, product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.base import MAX_LOTS, Regressor, usable_lots
from chemometrics.filters import savitzky_golay
from chemometrics.inference.models import Blend, Chain, Linear, Model
from chemometrics.inference.transforms import NormalVariate, Transform, apply_all
from chemometrics.parallel import run_all
from chemometrics.plots import Listing
from chemometrics.progress import Event, Progress, part
from chemometrics.regression.members import KERNEL, Fit, Member, first_fits, further_fits
from chemometrics.translatable import N_

WINDOWS = (9, 25)
BROAD_WINDOW = 51  # for spectra of at least six times as many pixels
SHARPNESS = 0.7  # times √n: more samples tell the members' errors apart better
MAX_POWER = 20.0
LOT_POWER = 8.0  # an error that rests on lots is as noisy with many samples as with few
NEGLIGIBLE = 0.01  # the share of the weight that the weakest members are dropped for
RANKING_POWER = 4.0
PURSUED = 7  # pretreatments
MAX_RACED, HEAT_SAMPLES, PURSUED_IN_A_HEAT = 1000, 250, 3
MIN_FINALISTS, FINALIST_BUDGET = 6, 30_000  # the budget is of fits times samples

_Data = tuple[Floats, Floats, Indices | None]  # spectra, reference values and any lots
Key = TypeVar("Key", bound=Hashable)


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
    if variables >= 2 * WINDOWS[-1]:
        bank["sg1(window=5)"] = (savitzky_golay(5, 1),)
        bank["sg2(window=15)+snv"] = (savitzky_golay(15, 2), snv)
    for order in (1, 2) if variables >= 6 * BROAD_WINDOW else ():
        name, derivative = f"sg{order}(window={BROAD_WINDOW})", savitzky_golay(BROAD_WINDOW, order)
        bank[name], bank[f"{name}+snv"] = (derivative,), (derivative, snv)
    return bank


def _merged(weighted: list[tuple[float, Member]]) -> Model:
    """Add up one pretreatment's members that have the same inputs and form."""
    alike: dict[tuple[tuple[Transform, ...], type], list[tuple[float, Any]]] = defaultdict(list)
    for weight, member in weighted:
        alike[member.steps, type(member.model)].append((weight, member.model))
    parts: list[Model] = []
    for (steps, form), models in alike.items():
        joint = replace(models[0][1], intercept=sum(w * model.intercept for w, model in models))
        if form is Linear:
            joint = replace(joint, coefficients=sum(w * model.coefficients for w, model in models))
        else:
            lengths = np.concatenate([model.lengths for _, model in models])
            weights = np.concatenate([w * model.weights for w, model in models])
            joint = replace(joint, lengths=lengths, weights=weights)
        parts.append(Chain(steps, joint) if steps else joint)
    return Blend(tuple(parts), np.ones(len(parts)))


class _Entry(NamedTuple):
    pretreatment: str
    fit: Fit
    member: Member


def _fit_all(plan: dict[str, list[Fit]], data: _Data, progress: Progress) -> list[_Entry]:
    X, y, lots = data
    bank = pretreatment_bank(X.shape[1])

    def fit_one(name: str, report: Progress) -> list[_Entry]:
        treated, entries = apply_all(bank[name], X), []
        if np.isnan(treated).any():  # SNV is undefined for one of the samples
            return []
        for number, fit in enumerate(plan[name]):
            report(Event("auto", number / len(plan[name])))
            entries += [_Entry(name, fit, member) for member in fit(treated, y, lots)]
        return entries

    return list(chain.from_iterable(run_all(fit_one, list(plan), progress, "auto")))


def _ranked(entries: list[_Entry], key: Callable[[_Entry], Key]) -> list[Key]:
    """Return the keys in the order of the weight that their members would get."""
    errors = np.array([entry.member.error for entry in entries]) + np.finfo(float).tiny
    totals: dict[Key, float] = defaultdict(float)
    for entry, weight in zip(entries, (errors.min() / errors) ** RANKING_POWER, strict=True):
        totals[key(entry)] += weight
    return sorted(totals, key=lambda one: -totals[one])


def _race(data: _Data, pursued: int, progress: Progress) -> list[_Entry]:
    """Try a few models on every pretreatment, and many on the best of those."""
    count = data[0].shape[1]
    plan = {name: first_fits(count) for name in pretreatment_bank(count)}
    first = _fit_all(plan, data, part(progress, 0, 0.3))
    best = _ranked(first, lambda entry: entry.pretreatment)[:pursued]
    plan = {name: further_fits(count, is_normalised="snv" in name) for name in best}
    return first + _fit_all(plan, data, part(progress, 0.3, 1))


def _finalists(data: _Data, progress: Progress) -> list[_Entry]:
    """With very many samples, race on a few, and fit only the winners to them all."""
    X, y, lots = data
    rows = np.sort(np.random.default_rng(0).permutation(len(y))[:HEAT_SAMPLES])
    # From very many lots, so few samples are as good as strangers to each other.
    is_by_lot = lots is not None and lots.max() + 1 < MAX_LOTS
    some_lots = usable_lots(lots[rows], len(rows)) if lots is not None and is_by_lot else None
    heat = _race((X[rows], y[rows], some_lots), PURSUED_IN_A_HEAT, part(progress, 0, 0.3))
    wanted, plan = max(MIN_FINALISTS, FINALIST_BUDGET // len(y)), defaultdict(list)
    # Kernels gain most from more samples, so they have places of their own.
    for is_kernel, places in ((True, wanted // 4), (False, wanted - wanted // 4)):
        own = [entry for entry in heat if (entry.member.family == KERNEL) == is_kernel]
        for name, fit in _ranked(own, lambda entry: (entry.pretreatment, entry.fit))[:places]:
            plan[name].append(fit)
    return _fit_all(plan, data, part(progress, 0.3, 1))


def blend_weights(errors: Floats, power: float) -> Floats:
    errors = errors + np.finfo(float).tiny
    weights = (errors.min() / errors) ** power
    rising = weights.argsort(kind="stable")
    weights[rising[weights[rising].cumsum() < NEGLIGIBLE * weights.sum()]] = 0
    return np.asarray(weights / weights.sum())


class AutoRegressor(Regressor):
    """Ridge and kernel ridge on many pretreatments, weighted by cross-validated error.

    It has no parameters, and takes spectra of shape (n_samples, n_wavelengths) that are not yet
    pretreated. Blending beats choosing, since the best member's lead is mostly noise.

    Attributes
    ----------
    weights_ : dict of (str, str) to float
        The weight of each pretreatment and kind of model, largest first. They sum to 1.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Blend:
        bank, data = pretreatment_bank(X.shape[1]), (X, y, self.lots_)
        entries = (
            _race(data, PURSUED, progress) if len(y) <= MAX_RACED else _finalists(data, progress)
        )
        fitted = [(entry.pretreatment, entry.member) for entry in entries]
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
