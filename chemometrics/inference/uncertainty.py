"""How wide each reading's 95 % interval is."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.inference.stored import Stored
from chemometrics.inference.transforms import Transform, apply_all

NORMAL_975 = 1.96
SPREAD_WEIGHT = 2.0  # the committee shares its samples, so it agrees better than it predicts
DISSENT_WEIGHT = 0.5  # the model and the committee are equally likely to be the one that is off


@dataclass(frozen=True, eq=False, repr=False)
class Committee(Stored, kind="committee"):
    """Linear models on one pretreatment. They agree on spectra like those that they learned."""

    steps: tuple[Transform, ...]
    coefficients: Floats  # (n_variables, n_members)
    intercepts: Floats
    weights: Floats  # over all of a calibration's committees, they sum to 1

    def __call__(self, spectra: Floats) -> Floats:
        return apply_all(self.steps, spectra) @ self.coefficients + self.intercepts


def doubt(opinions: Floats, weights: Floats, predicted: Floats) -> Floats:
    """Return the variance that disagreement adds. `opinions` is (n_samples, n_members)."""
    if not weights.size:
        return np.zeros(len(predicted))
    consensus = opinions @ weights
    spread = (opinions - consensus[:, None]) ** 2 @ weights
    return np.asarray(SPREAD_WEIGHT * spread + DISSENT_WEIGHT * (predicted - consensus) ** 2)


@dataclass(frozen=True, eq=False, repr=False)
class Uncertainty(Stored, kind="uncertainty"):
    committees: tuple[Committee, ...]
    variance: float  # the mean square of the out-of-fold errors that `factor` was found from
    factor: float  # 95 % of those lay within this many times √(variance + doubt)
    lot_variance: float  # what a new lot adds to that
    point_variance: float  # between the replicates of one sample; NaN if none were seen
    points: float  # how many replicates a calibration sample usually had
    shared_sd: float  # of the error that a new lot's samples have in common
    shared_freedom: float
    lots: int  # how many it has seen; 0 if the data named none

    def doubts(self, spectra: Floats, predicted: Floats) -> Floats:
        if not self.committees:
            return np.zeros(len(predicted))
        with np.errstate(all="ignore"):
            opinions = np.hstack([committee(spectra) for committee in self.committees])
            weights = np.concatenate([committee.weights for committee in self.committees])
            return doubt(opinions, weights, predicted)

    def half_widths(self, doubts: Floats, more_variance: Floats | float = 0.0) -> Floats:
        own = self.factor**2 * (self.variance + doubts)
        return np.asarray(np.sqrt(own + NORMAL_975**2 * (self.lot_variance + more_variance)))
