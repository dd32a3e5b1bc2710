"""The extreme learning machine: a random hidden layer, and output weights by ridge."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils import check_random_state

from chemometrics.arrays import Floats
from chemometrics.base import Regressor, require_choice, require_count, spread
from chemometrics.inference.models import ACTIVATIONS, Network
from chemometrics.progress import Progress
from chemometrics.regression.ridge import Spectrum, fit_ridge

MAX_HIDDEN = 2000
# From nearly linear neurons to strongly curved ones.
GAINS = (0.03, 0.1, 0.3, 1.0, 3.0)


def generator(random_state: int | np.random.RandomState | None) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31))


@dataclass(frozen=True)
class Design:
    """How inputs are scaled, and how hard the output weights are held back.

    A hidden layer is an array of shape (n_hidden, n_inputs + 1), with the biases last.
    """

    mean: Floats
    scale: Floats
    activation: str
    gain: float
    penalty: float

    def inputs(self, X: Floats) -> Floats:
        """Return shape (n_inputs + 1, n_samples), with a last row of ones for the biases."""
        return np.vstack([((X - self.mean) * self.scale).T, np.ones(len(X))])

    def network(self, layer: Floats, X: Floats, y: Floats) -> Network:
        weights = (layer[:, :-1] * self.scale).T
        biases = layer[:, -1] - self.mean @ weights
        output = fit_ridge(ACTIVATIONS[self.activation](X @ weights + biases), y, self.penalty)
        return Network((weights,), (biases,), self.activation, output)


def choose_design(X: Floats, y: Floats, layer: Floats, activation: str) -> Design:
    """Pick the input gain and the ridge penalty by marginal likelihood."""
    mean, unit_scale = X.mean(axis=0), 1 / (spread(X) * np.sqrt(X.shape[1]))
    drive = ((X - mean) * unit_scale) @ layer[:, :-1].T
    candidates = []
    for gain in GAINS:
        hidden = ACTIVATIONS[activation](gain * drive + layer[:, -1])
        penalty, cost = Spectrum.of_features(hidden).evidence(y)
        candidates.append((cost, gain, penalty))
    _, gain, penalty = min(candidates)
    return Design(mean, gain * unit_scale, activation, gain, penalty)


class ELMRegressor(Regressor):
    """A regularised ELM with input weights and biases drawn from [−1, 1].

    Inputs are standardised and share one gain. Without the ridge, a hundred output weights on
    about as many samples would fit noise.

    Parameters
    ----------
    n_hidden : number of hidden neurons.
    activation : "sigmoid", "sine" or "hardlim".
    """

    def __init__(
        self, n_hidden: int = 100, activation: str = "sigmoid", random_state: int | None = None
    ) -> None:
        self.n_hidden = n_hidden
        self.activation = activation
        self.random_state = random_state

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Network:
        require_count("hidden", self.n_hidden, 1, MAX_HIDDEN)
        require_choice("activation", self.activation, ACTIVATIONS)
        rng = generator(self.random_state)
        layer = rng.uniform(-1, 1, (self.n_hidden, X.shape[1] + 1))
        self.design_ = choose_design(X, y, layer, self.activation)
        self.layer_ = self._improve(layer, X, y, rng, progress)
        return self.design_.network(self.layer_, X, y)

    def _improve(
        self, layer: Floats, X: Floats, y: Floats, rng: np.random.Generator, progress: Progress
    ) -> Floats:
        return layer
