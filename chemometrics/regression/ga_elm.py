"""GA-ELM: a genetic search over an ELM's input weights and biases."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from chemometrics.arrays import Floats, Indices
from chemometrics.base import require_count
from chemometrics.genetic import Evolution, Genes, GeneticSearch
from chemometrics.inference.models import ACTIVATIONS
from chemometrics.parallel import thread_map
from chemometrics.plots import FITNESS, Listing, Plot, Series
from chemometrics.progress import Progress
from chemometrics.regression.cholesky import whiten_in_place
from chemometrics.regression.elm import ELMRegressor, Group, group_weights
from chemometrics.regression.plain_elm import PlainELM
from chemometrics.translatable import N_

BATCH = 25  # fixed, so that the arithmetic is the same on any number of cores
FINALISTS = 6
CROSSOVER = 0.8
MUTATION = 0.01
MAX_SEARCH_SAMPLES = 1000  # more would slow the search without changing its ranking much
# Single precision cannot factor a Gram matrix whose ridge is a smaller share of its trace.
SEARCH_PENALTY_FLOOR = 2e-6


def leave_one_out_residuals(
    layers: Genes, inputs: Genes, y: Genes, activation: str, penalty: float
) -> Genes:
    """Return the exact leave-one-out residuals of each hidden layer's ridge, in its precision.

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
    return np.where(factored[:, None], residuals / np.maximum(freedom, 1e-12), np.nan)


class _Fitness:
    """The leave-one-out RMSE of whole hidden layers. Each group's direct path is held fixed."""

    def __init__(self, groups: Sequence[Group], layer: Floats, X: Floats, rows: Indices) -> None:
        self._groups, self._weights = groups, group_weights(groups)
        self._scale = float(groups[0].target.std()) or 1.0
        self._exact: list[tuple[Genes, Genes, str, float]] = []  # the arguments, in double
        self._quick: list[tuple[Genes, Genes, str, float]] = []
        for group in groups:
            design, own = group.design, X[np.ix_(rows, group.columns)]
            left = group.target[rows] - group.network(layer, X).members[1](own)
            inputs, target = design.inputs(own), (left - left.mean()) / self._scale
            outputs = ACTIVATIONS[design.activation](layer[group.neurons] @ inputs)
            floor = float(SEARCH_PENALTY_FLOOR * outputs.var(axis=1).sum() * len(rows))
            single = np.ascontiguousarray(inputs, np.float32), target.astype(np.float32)
            self._exact.append((inputs, target, design.activation, design.penalty))
            self._quick.append((*single, design.activation, max(design.penalty, floor)))

    def __call__(self, layers: Genes) -> Floats:
        problems = self._quick if layers.dtype == np.float32 else self._exact
        residuals = sum(
            weight * leave_one_out_residuals(layers[:, group.neurons], *problem)
            for weight, group, problem in zip(self._weights, self._groups, problems, strict=True)
        )
        errors = self._scale * np.sqrt(np.mean(np.square(residuals), axis=1))
        return np.where(np.isnan(errors), np.inf, errors)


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
    patience : int, default 0
        Stop once this many generations have lowered the error by less than 1 %. 0 never stops.
    published : bool, default False
        The method as published: the plain ELM, with its RMSE on a held-out quarter as the fitness.

    Attributes
    ----------
    fitness_ : ndarray of shape (generations run + 1,)
        The best RMSE in each generation. It was used to choose, so it is no estimate of the error
        on new samples.
    """

    def __init__(
        self,
        n_hidden: int = 100,
        population: int = 50,
        generations: int = 100,
        activation: str = "sigmoid",
        random_state: int | None = None,
        patience: int = 0,
        published: bool = False,
    ) -> None:
        super().__init__(n_hidden, activation, random_state, published)
        self.population = population
        self.generations = generations
        self.patience = patience

    def _evolved(
        self, layer: Genes, fitness: Callable[[Genes], Floats], rng: Generator, progress: Progress
    ) -> Genes:
        """Return the last population, best first. The first one holds `layer`."""
        require_count("population", self.population, 2, 1000)
        require_count("generations", self.generations, 0, 100_000)
        require_count("patience", self.patience, 0, 100_000)
        first = rng.uniform(-1, 1, (self.population, *layer.shape)).astype(layer.dtype)
        first[0] = layer
        with thread_map() as spread_over_cores:

            def errors(layers: Genes) -> Floats:
                batches = [layers[start : start + BATCH] for start in range(0, len(layers), BATCH)]
                return np.concatenate(list(spread_over_cores(fitness, batches)))

            search = GeneticSearch(
                errors, _redraw, self.generations, CROSSOVER, MUTATION, patience=self.patience
            )
            evolution = search.run(first, rng, progress, "ga-elm")
        self.fitness_ = evolution.best_errors
        self._draw(evolution)
        return evolution.population

    def _improve(self, layer: Floats, X: Floats, rng: Generator, progress: Progress) -> Floats:
        rows = np.sort(rng.permutation(len(X))[:MAX_SEARCH_SAMPLES])
        fitness = _Fitness(self.groups_, layer, X, rows)
        last = self._evolved(layer.astype(np.float32), fitness, rng, progress)
        finalists = np.concatenate([last[: FINALISTS - 1], layer[None]])
        return np.asarray(finalists[fitness(finalists).argmin()])

    def _improve_plain(
        self, layer: Floats, plain: PlainELM, rng: Generator, progress: Progress
    ) -> Floats:
        return np.asarray(self._evolved(layer, plain.held_out_rmse, rng, progress)[0])

    def _draw(self, evolution: Evolution) -> None:
        generation = np.arange(len(self.fitness_), dtype=float)
        curves = [Series("line", generation, self.fitness_, N_("Best"))]
        error = N_("Error (used to choose)")
        if not self.published:  # whose median is many times its best
            curves.append(Series("line", generation, evolution.median_errors, N_("Median")))
        self.plots_.append(Plot(FITNESS, N_("Generation"), error, tuple(curves)))
        first, last = self.fitness_[[0, -1]]
        ran = len(self.fitness_) - 1
        ending = N_("it stalled") if ran < self.generations else N_("the last generation")
        gained = (f"{first:.4g}", f"{last:.4g}", f"{1 - last / (first or 1):.1%}", str(ran), ending)
        headings = (
            *(N_("First generation"), N_("Last generation"), N_("Gain")),
            *(N_("Generations run"), N_("Why it stopped")),
        )
        self.plots_.append(
            Listing.of(N_("What the search gained, on the samples it saw"), headings, [gained])
        )


def _redraw(genes: Genes, rng: Generator) -> Genes:
    return rng.uniform(-1, 1, genes.shape)
