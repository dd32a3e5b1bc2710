"""GA-ELM: a genetic search over an ELM's input weights and biases."""

from functools import partial

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import require_count
from chemometrics.genetic import Genes, GeneticSearch
from chemometrics.inference.models import ACTIVATIONS
from chemometrics.parallel import thread_map
from chemometrics.plots import Listing, Plot, Series
from chemometrics.progress import Progress
from chemometrics.regression.cholesky import whiten_in_place
from chemometrics.regression.elm import ELMRegressor
from chemometrics.translatable import N_

BATCH = 12  # fixed, so that the arithmetic is the same on any number of cores
CROSSOVER = 0.8
MUTATION = 0.01
MAX_SEARCH_SAMPLES = 1000  # more would slow the search without changing its ranking much
# Single precision cannot factor a Gram matrix whose ridge is a smaller share of its trace.
SEARCH_PENALTY_FLOOR = 2e-6


def leave_one_out_rmse(
    layers: Genes, inputs: Genes, y: Genes, activation: str, penalty: float
) -> Floats:
    """Return the exact leave-one-out error of each hidden layer's ridge, in the layers' precision.

    With centred outputs H and L Lᵀ = H Hᵀ + λI, the hat matrix is 1/n + BᵀB for B = L⁻¹H.

    layers : (n_layers, n_hidden, n_inputs + 1); inputs : (n_inputs + 1, n_samples); y : centred.
    """
    count, hidden_count, _ = layers.shape
    outputs = ACTIVATIONS[activation](layers.reshape(count * hidden_count, -1) @ inputs)
    outputs -= (outputs @ np.full_like(y, 1 / len(y)))[:, None]
    outputs = outputs.reshape(count, hidden_count, -1)
    factored = whiten_in_place(outputs, penalty)
    residuals = y - ((outputs @ y)[:, None, :] @ outputs)[:, 0]
    freedom = 1 - 1 / len(y) - np.einsum("mhn,mhn->mn", outputs, outputs)
    errors = np.sqrt(np.mean((residuals / np.maximum(freedom, 1e-12)) ** 2, axis=1, dtype=float))
    return np.where(factored, errors, np.inf)


class GAELMRegressor(ELMRegressor):
    """An ELM whose hidden layer is evolved to lower its leave-one-out error.

    Fitness comes from the calibration samples alone. Crossover exchanges whole neurons. The search
    runs in single precision; the choice of the winner and its fit are in double.

    Parameters
    ----------
    n_hidden : int, default 100
        Hidden neurons, up to 2,000.
    population : int, default 50
        Hidden layers in each generation.
    generations : int, default 100
        0 takes the best of the first population.
    activation : {"sigmoid", "sine", "hardlim"}, default "sigmoid"
    random_state : int or None, default None
        The seed. The same seed and data give the same fit.

    Attributes
    ----------
    fitness_ : ndarray of shape (generations + 1,)
        The best leave-one-out RMSE in each generation. It was used to choose, so it is no estimate
        of the error on new samples.
    """

    def __init__(
        self,
        n_hidden: int = 100,
        population: int = 50,
        generations: int = 100,
        activation: str = "sigmoid",
        random_state: int | None = None,
    ) -> None:
        super().__init__(n_hidden, activation, random_state)
        self.population = population
        self.generations = generations

    def _improve(
        self, layer: Floats, X: Floats, y: Floats, rng: np.random.Generator, progress: Progress
    ) -> Floats:
        require_count("population", self.population, 2, 1000)
        require_count("generations", self.generations, 0, 100_000)
        rows = np.sort(rng.permutation(len(y))[:MAX_SEARCH_SAMPLES])
        # The search holds the direct path fixed, and works on what that leaves.
        direct = self.design_.network(layer, X, y).members[1]
        inputs = self.design_.inputs(X[rows])
        left = (y - direct(X))[rows]
        y_scale = left.std() or 1.0
        target = (left - left.mean()) / y_scale
        trace = ACTIVATIONS[self.activation](layer @ inputs).var(axis=1).sum() * len(rows)
        score = partial(
            leave_one_out_rmse,
            inputs=np.ascontiguousarray(inputs, dtype=np.float32),
            y=target.astype(np.float32),
            activation=self.activation,
            penalty=max(self.design_.penalty, float(SEARCH_PENALTY_FLOOR * trace)),
        )
        first = rng.uniform(-1, 1, (self.population, *layer.shape)).astype(np.float32)
        first[0] = layer
        with thread_map() as spread_over_cores:

            def errors(layers: Genes) -> Floats:
                batches = [layers[start : start + BATCH] for start in range(0, len(layers), BATCH)]
                return np.asarray(y_scale * np.concatenate(list(spread_over_cores(score, batches))))

            search = GeneticSearch(errors, _redraw, self.generations, CROSSOVER, MUTATION)
            evolution = search.run(first, rng, progress, "ga-elm")
        self.fitness_ = evolution.best_errors
        generation = np.arange(len(self.fitness_), dtype=float)
        curves = (
            Series("line", generation, self.fitness_, N_("Best")),
            Series("line", generation, evolution.median_errors, N_("Median")),
        )
        self.plots_.append(
            Plot(
                N_("Fitness by generation"),
                N_("Generation"),
                N_("Leave-one-out RMSE (used to choose)"),
                curves,
            )
        )
        first_error, last_error = self.fitness_[[0, -1]]
        gained = (
            f"{first_error:.4g}",
            f"{last_error:.4g}",
            f"{1 - last_error / (first_error or 1):.1%}",
        )
        headings = (N_("First generation"), N_("Last generation"), N_("Gain"))
        self.plots_.append(
            Listing.of(N_("What the search gained, on the samples it saw"), headings, [gained])
        )
        finalists = np.concatenate([evolution.population[: BATCH - 1], layer[None]])
        exact = leave_one_out_rmse(finalists, inputs, target, self.activation, self.design_.penalty)
        return np.asarray(finalists[exact.argmin()])


def _redraw(genes: Genes, rng: np.random.Generator) -> Genes:
    return rng.uniform(-1, 1, genes.shape)
