"""The extreme learning machine as the jujube study has it, with nothing to hold it back."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import finite_inverse
from chemometrics.genetic import Genes
from chemometrics.inference.models import ACTIVATIONS, Linear, Network
from chemometrics.regression.pls import interleaved_folds

HELD_OUT_ONE_IN = 4  # near the study's 50 in 220
JITTER = 1e-13  # of the trace: only enough to make normal equations solvable


class PlainELM:
    """Inputs and reference values are scaled to [−1, 1]. A layer has its biases last."""

    def __init__(self, X: Floats, y: Floats, activation: str) -> None:
        self._activation = activation
        self._middle, self._scale = (
            X.min(axis=0) + np.ptp(X, axis=0) / 2,
            2 * finite_inverse(np.ptp(X, axis=0)),
        )
        self._inputs = np.c_[(X - self._middle) * self._scale, np.ones(len(X))].T
        self._y_middle = float(y.min() + y.max()) / 2
        self._y = y - self._y_middle  # least squares makes its scale immaterial
        self._held = interleaved_folds(y, HELD_OUT_ONE_IN) == 1

    def held_out_rmse(self, layers: Genes) -> Floats:
        """Return each layer's error on a quarter of the samples, when fitted to the rest."""
        outputs = ACTIVATIONS[self._activation](layers @ self._inputs)
        fitted, y = outputs[..., ~self._held], self._y[~self._held]
        is_tall = fitted.shape[1] <= len(y)
        grams = fitted @ fitted.mT if is_tall else fitted.mT @ fitted
        traces = np.trace(grams, axis1=1, axis2=2)[:, None, None]
        grams += (JITTER * traces + np.finfo(float).tiny) * np.eye(grams.shape[1])
        if is_tall:
            weights = np.linalg.solve(grams, fitted @ y[:, None])
        else:
            weights = fitted @ np.linalg.solve(grams, y[:, None])
        errors = (weights.mT @ outputs[..., self._held])[:, 0] - self._y[self._held]
        return np.asarray(np.sqrt(np.mean(errors**2, axis=1)))

    def network(self, layer: Floats) -> Network:
        """The output weights are the pseudo-inverse's, from all the samples."""
        outputs = ACTIVATIONS[self._activation](layer @ self._inputs).T
        output = Linear(np.asarray(np.linalg.lstsq(outputs, self._y)[0], float), self._y_middle)
        weights = self._scale[:, None] * layer[:, :-1].T
        return Network(
            (weights,), (layer[:, -1] - self._middle @ weights,), self._activation, output
        )
