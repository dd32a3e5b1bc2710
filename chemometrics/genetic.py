"""The one genetic algorithm. Its users differ in chromosome and fitness only."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Floats
from chemometrics.progress import Event, Progress

Genes = NDArray[Any]  # a population has shape (members, blocks, genes in a block)

ELITE = 2
LEAST_GAIN = 0.01  # of the best error; a search that gains less within its patience has stalled


@dataclass(frozen=True)
class Evolution:
    """The last population, best first, and the best error in each generation from the 0th."""

    population: Genes
    best_errors: Floats
    median_errors: Floats


@dataclass(frozen=True)
class GeneticSearch:
    """Tournament selection, uniform crossover of whole blocks, mutation and elitism.

    `errors` scores a whole population; lower is better. `mutate` maps genes to new ones.
    The search ends early once `converged_share` of the members are identical, or has stalled
    for `patience` generations.
    """

    errors: Callable[[Genes], Floats]
    mutate: Callable[[Genes, np.random.Generator], Genes]
    generations: int
    crossover: float
    mutation: float
    converged_share: float | None = None
    patience: int = 0

    def run(
        self, population: Genes, rng: np.random.Generator, progress: Progress, stage: str
    ) -> Evolution:
        errors = self.errors(population)
        best, median = [], []
        for generation in range(self.generations + 1):
            order = np.argsort(errors, kind="stable")
            population, errors = population[order], errors[order]
            best.append(float(errors[0]))
            median.append(float(np.median(errors)))
            progress(Event(stage, (generation + 1) / (self.generations + 1), tuple(best)))
            is_spent = self._has_stalled(best) or self._has_converged(population)
            if generation == self.generations or is_spent:
                break
            elite = min(ELITE, len(population) - 1)
            population[elite:] = self._breed(population, len(population) - elite, rng)
            errors[elite:] = self.errors(population[elite:])
        return Evolution(population, np.array(best), np.array(median))

    def _breed(self, ranked: Genes, count: int, rng: np.random.Generator) -> Genes:
        members, blocks = ranked.shape[:2]
        # Members are ranked, so the lower of two random indices wins a tournament.
        mothers, fathers = rng.integers(members, size=(2, 2, count, 1)).min(axis=0)
        crossed = (rng.random((count, 1)) < self.crossover) & (rng.random((count, blocks)) < 0.5)
        inherited = np.where(crossed, fathers, mothers) * blocks + np.arange(blocks)
        children: Genes = ranked.reshape(members * blocks, -1).take(inherited, axis=0)
        genes = children.reshape(-1)
        mutated = rng.integers(genes.size, size=rng.binomial(genes.size, self.mutation))
        genes[mutated] = self.mutate(genes[mutated], rng)
        return children

    def _has_stalled(self, best: list[float]) -> bool:
        if not 0 < self.patience < len(best):
            return False
        return best[-1] > (1 - LEAST_GAIN) * best[-1 - self.patience]

    def _has_converged(self, population: Genes) -> bool:
        if self.converged_share is None:
            return False
        distinct = len({member.tobytes() for member in population})
        return 1 - distinct / len(population) >= self.converged_share
