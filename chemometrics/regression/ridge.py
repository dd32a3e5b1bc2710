"""Ridge regression for every penalty at once, from one decomposition."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.inference.models import Linear

# Relative to the largest eigenvalue. Much lower, the eigenvalues are rounding error.
RELATIVE_PENALTIES = 10.0 ** np.arange(-12, 2.01, 0.25)


@dataclass(frozen=True)
class GramDecomposition:
    """The eigenvalues of a centred Gram matrix, and their directions among the samples."""

    eigenvalues: Floats  # falling, all positive
    directions: Floats  # (n_samples, rank), orthonormal

    @classmethod
    def of_features(cls, features: Floats) -> "GramDecomposition":
        centred = features - features.mean(axis=0)
        if len(centred) <= centred.shape[1]:
            return cls.of_gram(centred @ centred.T)
        columns = cls.of_gram(centred.T @ centred)
        return cls(columns.eigenvalues, centred @ (columns.directions / columns.eigenvalues**0.5))

    @classmethod
    def of_gram(cls, gram: Floats) -> "GramDecomposition":
        values, vectors = np.linalg.eigh(gram)
        kept = np.flatnonzero(values > max(1e-13 * values[-1], 0))[::-1]
        return cls(values[kept], vectors[:, kept])

    @property
    def penalties(self) -> Floats:
        return RELATIVE_PENALTIES * float(self.eigenvalues[0] if self.eigenvalues.size else 1)

    def evidence(self, y: Floats) -> tuple[float, float]:
        """Return the penalty of highest marginal likelihood, and minus twice its logarithm."""
        centred = y - y.mean()
        along = self.directions.T @ centred
        outside = centred - self.directions @ along
        unexplained = self.penalties[:, None] / (self.eigenvalues + self.penalties[:, None])
        squares = unexplained @ along**2 + outside @ outside + np.finfo(float).tiny
        cost = (len(y) - 1) * np.log(squares) - np.log(unexplained).sum(axis=1)
        return float(self.penalties[cost.argmin()]), float(cost.min())

    def solve(self, y: Floats) -> tuple[Floats, float]:
        """Return each sample's dual weight at that penalty, and the leave-one-out mean square."""
        duals, residuals = self.leave_one_out(y)
        return duals, float(np.mean(residuals**2))

    def leave_one_out(self, y: Floats) -> tuple[Floats, Floats]:
        """Return each sample's dual weight at that penalty, and its residual when left out."""
        penalty, centred = self.evidence(y)[0], y - y.mean()
        along = centred @ self.directions
        explained = self.eigenvalues / (self.eigenvalues + penalty)
        residuals = centred - self.directions @ (explained * along)
        freedom = 1 - 1 / len(y) - np.square(self.directions) @ explained
        duals = self.directions @ (along / (self.eigenvalues + penalty))
        return duals, residuals / np.maximum(freedom, 1e-12)


def fit_ridge(features: Floats, y: Floats, penalty: float) -> Linear:
    """The intercept is not penalised. An SVD keeps tiny penalties accurate."""
    mean = features.mean(axis=0)
    left, singular, right = np.linalg.svd(features - mean, full_matrices=False)
    coefficients = right.T @ (singular / (singular**2 + penalty) * (left.T @ (y - y.mean())))
    return Linear(coefficients, float(y.mean() - mean @ coefficients))
