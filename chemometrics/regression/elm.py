"""The extreme learning machine: a random hidden layer, and output weights by ridge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chemometrics.arrays import Floats, Indices
from chemometrics.base import Regressor, generator, require_choice, require_count, spread
from chemometrics.inference.models import ACTIVATIONS, Blend, Chain, Linear, Model, Network
from chemometrics.inference.transforms import Columns
from chemometrics.progress import Progress
from chemometrics.regression.lot_ridge import fit_lots, most_likely
from chemometrics.regression.plain_elm import PlainELM
from chemometrics.regression.ridge import GramDecomposition, fit_ridge

MAX_HIDDEN = 2000
# From nearly linear neurons to strongly curved ones.
GAINS = (0.03, 0.1, 0.3, 1.0, 3.0)
RELEVANCE_FLOOR = 0.3  # of the mean, so that no variable is silenced on a linear model's word
WHITENING = 0.2  # 0 leaves the principal components as they are, 1 makes them all equal
MAX_INPUTS = 64
# A linear path beside the hidden layer, favoured over it, keeps drifted spectra from bending.
DIRECT_WEIGHT = 3.0


@dataclass(frozen=True)
class Design:
    """How inputs are scaled, and how hard the output weights are held back.

    A hidden layer is an array of shape (n_hidden, n_inputs + 1), with the biases last.
    """

    mean: Floats
    shape: Floats  # (n_variables, n_inputs), including the gain
    activation: str
    gain: float
    penalty: float

    def inputs(self, X: Floats) -> Floats:
        """Return shape (n_inputs + 1, n_samples), with a last row of ones for the biases."""
        return np.vstack([((X - self.mean) @ self.shape).T, np.ones(len(X))])

    def network(self, layer: Floats, X: Floats, y: Floats) -> Blend:
        """Fit the output weights of the hidden layer and of the direct path together."""
        weights = self.shape @ layer[:, :-1].T
        biases = layer[:, -1] - self.mean @ weights
        joint = fit_ridge(self.features(layer, X), y, self.penalty)
        hidden = Linear(joint.coefficients[: len(layer)], joint.intercept)
        direct = DIRECT_WEIGHT * self.shape @ joint.coefficients[len(layer) :]
        network = Network((weights,), (biases,), self.activation, hidden)
        return Blend((network, Linear(direct, float(-self.mean @ direct))), np.ones(2))

    def features(self, layer: Floats, X: Floats) -> Floats:
        inputs = self.inputs(X)
        return np.vstack(
            [ACTIVATIONS[self.activation](layer @ inputs), DIRECT_WEIGHT * inputs[:-1]]
        ).T


def shape_inputs(X: Floats, y: Floats) -> Floats:
    """Return the matrix from centred variables to the network's inputs.

    Random weights follow variance, and in spectra most variance is beside the point. So each
    variable is weighted by its ridge coefficient, and the minor components are lifted a little.
    """
    sd = spread(X)
    standard = (X - X.mean(axis=0)) / sd
    squares = (GramDecomposition.of_features(standard).solve(y)[0] @ standard) ** 2
    relevance = np.sqrt(squares / (squares.mean() or 1) + RELEVANCE_FLOOR)
    _, singular, components = np.linalg.svd(standard * relevance, full_matrices=False)
    singular = np.maximum(singular[:MAX_INPUTS] / (singular[0] or 1), 1e-5)
    shape = (relevance / sd)[:, None] * components[:MAX_INPUTS].T * singular**-WHITENING
    if X.shape[1] == len(singular):
        shape = shape @ components  # back to one input a variable
    return np.asarray(shape / (np.sqrt(np.sum(np.var(X @ shape, axis=0))) or 1))


def choose_design(X: Floats, y: Floats, shape: Floats, layer: Floats, activation: str) -> Design:
    """Pick the input gain and the ridge penalty by marginal likelihood."""
    candidates = []
    for gain in GAINS:
        design = Design(X.mean(axis=0), gain * shape, activation, gain, penalty=0.0)
        penalty, cost = GramDecomposition.of_features(design.features(layer, X)).evidence(y)
        candidates.append((cost, replace(design, penalty=penalty)))
    return min(candidates, key=lambda candidate: candidate[0])[1]


@dataclass(frozen=True)
class Group:
    """The neurons that look at one view of the spectrum. Their output weights are their own."""

    columns: Indices
    neurons: Indices
    design: Design
    target: Floats
    error: float  # leave-one-out mean square, with the first hidden layer

    def network(self, layer: Floats, X: Floats) -> Blend:
        return self.design.network(layer[self.neurons], X[:, self.columns], self.target)


def group_weights(groups: Sequence[Group]) -> Floats:
    errors = np.array([group.error for group in groups]) + np.finfo(float).tiny
    weights = (errors.min() / errors) ** 2
    return np.asarray(weights / weights.sum())


class ELMRegressor(Regressor):
    """A regularised extreme learning machine, with input weights and biases drawn from [−1, 1].

    Inputs are scaled by `shape_inputs` and share one gain. Without the ridge, a hundred output
    weights on about as many samples would fit noise.

    Parameters
    ----------
    n_hidden : int, default 100
        Hidden neurons, up to 2,000.
    activation : {"sigmoid", "sine", "hardlim"}, default "sigmoid"
    random_state : int or None, default None
        The seed. The same seed and data give the same fit.
    published : bool, default False
        The machine as published: inputs scaled to [−1, 1], and output weights by least squares.
    """

    def __init__(
        self,
        n_hidden: int = 100,
        activation: str = "sigmoid",
        random_state: int | None = None,
        published: bool = False,
    ) -> None:
        self.n_hidden = n_hidden
        self.activation = activation
        self.random_state = random_state
        self.published = published

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Model:
        require_count("hidden", self.n_hidden, 1, MAX_HIDDEN)
        require_choice("activation", self.activation, ACTIVATIONS)
        rng = generator(self.random_state)
        if self.published:
            plain = PlainELM(X, y, self.activation)
            layer = rng.uniform(-1, 1, (self.n_hidden, X.shape[1] + 1))
            self.layer_ = self._improve_plain(layer, plain, rng, progress)
            return plain.network(self.layer_)
        views = [np.flatnonzero(self.views_ == view) for view in np.unique(self.views_)]
        views = views[: self.n_hidden]
        shapes = [shape_inputs(X[:, columns], y) for columns in views]
        width = max(shape.shape[1] for shape in shapes)
        layer = rng.uniform(-1, 1, (self.n_hidden, width + 1))
        shares = np.array_split(np.arange(self.n_hidden), len(views))
        self.groups_ = [
            self._group(X, y, columns, neurons, shape, layer)
            for columns, neurons, shape in zip(views, shares, shapes, strict=True)
        ]
        self.layer_ = self._improve(layer, X, rng, progress)
        if len(views[0]) == X.shape[1]:
            return self.groups_[0].network(self.layer_, X)
        chains = (
            Chain((Columns(one.columns),), one.network(self.layer_, X)) for one in self.groups_
        )
        return Blend(tuple(chains), group_weights(self.groups_))

    def _group(
        self, X: Floats, y: Floats, columns: Indices, neurons: Indices, shape: Floats, layer: Floats
    ) -> Group:
        # Inputs that are always zero let all the groups share one array of weights.
        shape = np.pad(shape, ((0, 0), (0, layer.shape[1] - 1 - shape.shape[1])))
        design = choose_design(X[:, columns], y, shape, layer[neurons], self.activation)
        gram = GramDecomposition.of_features(design.features(layer[neurons], X[:, columns]))
        if self.lots_ is None:
            return Group(columns, neurons, design, y, gram.solve(y)[1])
        # What a lot's samples have in common must not be learned.
        fit = fit_lots(gram, y, self.lots_, *most_likely(gram, y, self.lots_))
        return Group(columns, neurons, design, fit.adjusted, fit.error)

    def _improve(
        self, layer: Floats, X: Floats, rng: np.random.Generator, progress: Progress
    ) -> Floats:
        return layer

    def _improve_plain(
        self, layer: Floats, plain: PlainELM, rng: np.random.Generator, progress: Progress
    ) -> Floats:
        return layer
