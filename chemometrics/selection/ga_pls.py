"""GA-PLS: wavelengths ranked by how often a genetic search keeps them (after Leardi, 2000)."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import Selector, error_by_count, generator, require_count
from chemometrics.genetic import Genes, GeneticSearch
from chemometrics.inference.transforms import Transform
from chemometrics.plots import WAVELENGTH, Plot, Series
from chemometrics.progress import Progress, part
from chemometrics.selection.subsets import bin_variables, subset_scorer
from chemometrics.translatable import N_

CROSSOVER = 0.8
MUTATION = 0.005
CONVERGED_SHARE = 0.5
STARTING_SHARE = 0.3  # of the wavelengths, in each first member


class GAPLS(Selector):
    """Keep the wavelengths that a genetic search chooses most often, down to the lowest RMSECV.

    Parameters
    ----------
    population : int, default 50
        Members in each generation.
    generations : int, default 100
        At most this many; a search ends once half its members are copies.
    runs : int, default 3
        One search follows noise, so the last populations of this many are pooled.
    max_components : int, default 10
        Each member is scored by its best PLS with at most this many components.
    random_state : int or None, default None
        The seed. The same seed and data give the same fit.
    published : bool, default False
        The method as published: one search, and every member of every generation is counted.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        The chosen columns, rising.
    frequency_ : ndarray of shape (n_wavelengths,)
        The share of the counted members that hold each wavelength.
    """

    scorer = staticmethod(subset_scorer)

    def __init__(
        self,
        population: int = 50,
        generations: int = 100,
        runs: int = 3,
        max_components: int = 10,
        random_state: int | None = None,
        published: bool = False,
    ) -> None:
        self.population = population
        self.generations = generations
        self.runs = runs
        self.max_components = max_components
        self.random_state = random_state
        self.published = published

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform:
        require_count("population", self.population, 2, 1000)
        require_count("generations", self.generations, 0, 100_000)
        require_count("runs", self.runs, 1, 1000)
        require_count("max_components", self.max_components, 1, 50)
        binned, bins = bin_variables(X)
        rng, count = generator(self.random_state), binned.shape[1]
        runs, tried, last = 1 if self.published else self.runs, [], []
        scored: dict[bytes, float] = {}
        with self.scorer(binned, y, self.max_components) as score:

            def fitness(members: Genes) -> Floats:
                tried.append(members[..., 0].copy())
                # Many children are copies of members that have been scored.
                new = {one.tobytes(): one for one in tried[-1] if one.tobytes() not in scored}
                if new:
                    scored.update(zip(new, score(np.array(list(new.values()))), strict=True))
                return np.array([scored[one.tobytes()] for one in tried[-1]])

            search = GeneticSearch(
                fitness,
                lambda genes, _: ~genes,
                self.generations,
                CROSSOVER,
                MUTATION,
                CONVERGED_SHARE,
            )
            for run in range(runs):
                first = rng.random((self.population, count, 1)) < STARTING_SHARE
                report = part(progress, run / runs, (run + 1) / runs)
                last.append(search.run(first, rng, report, "ga-pls").population[..., 0])
            frequency = np.concatenate(tried if self.published else last).mean(axis=0)
            # Ties are broken at random, or the short end of the spectrum would always win them.
            rank = np.lexsort([rng.random((count,)), -frequency]).argsort()
            errors = score(rank < np.arange(1, count + 1)[:, None])
        self.frequency_ = frequency[bins]
        bars = Series("bars", self.axis_, self.frequency_)
        self.plots_.append(
            Plot(N_("How often the search kept each"), WAVELENGTH, N_("Share"), (bars,))
        )
        self.plots_.append(error_by_count(errors, np.bincount(rank[bins]).cumsum()))
        return self._keep(X, np.flatnonzero(rank[bins] <= errors.argmin()))
