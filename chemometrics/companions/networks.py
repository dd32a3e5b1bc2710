"""The companion studies' networks: plain BP, GA-BP, and the search over two hidden layers."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import Regressor, generator, require_count
from chemometrics.companions.backprop import Batch, Scaling
from chemometrics.genetic import Genes, GeneticSearch
from chemometrics.inference.models import Network
from chemometrics.plots import Listing, starred
from chemometrics.progress import Progress, part, silent
from chemometrics.regression.pls import interleaved_folds
from chemometrics.translatable import N_

WEIGHT_RANGE = 3.0
SMALLEST, LARGEST = 4, 20
KEPT, TABULATED = 15, 6


class BPRegressor(Regressor):
    """A network of one sigmoid hidden layer, trained by backpropagation.

    Parameters
    ----------
    n_hidden : int, default 10
        Hidden neurons, up to 500.
    epochs : int, default 1000
        Training ends sooner if the error falls to 1e-4 of the variance.
    random_state : int or None, default None
        The seed. The same seed and data give the same fit.
    """

    def __init__(
        self, n_hidden: int = 10, epochs: int = 1000, random_state: int | None = None
    ) -> None:
        self.n_hidden = n_hidden
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Network:
        require_count("hidden", self.n_hidden, 1, 500)
        require_count("epochs", self.epochs, 1, 1_000_000)
        rng, scaling = generator(self.random_state), Scaling.of(X, y)
        batch = Batch(X.shape[1], [[self.n_hidden]], rng)
        data = scaling.apply(X, y)
        self._start(batch, *data, rng)
        batch.train(*data, self.epochs, 1e-4, progress)
        return batch.network(0, scaling)

    def _start(self, batch: Batch, X: Genes, y: Genes, rng: np.random.Generator) -> None:
        pass


class GABPRegressor(BPRegressor):
    """A `BPRegressor` whose starting weights come from 50 generations of 30 members.

    Parameters
    ----------
    n_hidden : int, default 10
        Hidden neurons, up to 500.
    epochs : int, default 1000
        Training ends sooner if the error falls to 1e-4 of the variance.
    random_state : int or None, default None
        The seed. The same seed and data give the same fit.
    """

    def _start(self, batch: Batch, X: Genes, y: Genes, rng: np.random.Generator) -> None:
        search = GeneticSearch(
            lambda members: np.mean(
                (batch.predict(X, members[..., 0]) - y) ** 2, axis=1, dtype=float
            ),
            lambda genes, rng: rng.uniform(-WEIGHT_RANGE, WEIGHT_RANGE, genes.shape),
            generations=50,
            crossover=0.8,
            mutation=0.2 / batch.genes.size,  # a fifth of the children have a gene redrawn
        )
        first = rng.uniform(-WEIGHT_RANGE, WEIGHT_RANGE, (30, batch.genes.size, 1)).astype(
            np.float32
        )
        batch.genes[0] = search.run(first, rng, silent, "ga-bp").population[0, :, 0]


class NetworkSearch(Regressor):
    """Try networks of two hidden layers, each of 4 to 20 neurons, on a held-out quarter.

    Of the best 15, the smallest within one standard error of the best is trained on everything.

    Parameters
    ----------
    candidates : int, default 60
        How many random pairs of sizes are tried.
    epochs : int, default 500
        Of each training.
    random_state : int or None, default None
        The seed. The same seed and data give the same fit.

    Attributes
    ----------
    hidden_ : list of two int
        The chosen sizes.
    """

    def __init__(
        self, candidates: int = 60, epochs: int = 500, random_state: int | None = None
    ) -> None:
        self.candidates = candidates
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Network:
        require_count("candidates", self.candidates, 1, 1000)
        require_count("epochs", self.epochs, 1, 1_000_000)
        rng, scaling = generator(self.random_state), Scaling.of(X, y)
        inputs, target = scaling.apply(X, y)
        held = interleaved_folds(y, 4) == 1
        sizes = rng.integers(SMALLEST, LARGEST + 1, (self.candidates, 2))
        batch = Batch(X.shape[1], sizes.tolist(), rng)
        batch.train(inputs[~held], target[~held], self.epochs, 0.01, part(progress, 0, 0.9))
        squares = (batch.predict(inputs[held]) - target[held]) ** 2
        errors = squares.mean(axis=1)
        weights = np.count_nonzero(batch.genes, axis=1)
        best = errors.argsort(kind="stable")[:KEPT]
        as_good = best[
            errors[best] <= errors[best[0]] + squares[best[0]].std() / np.sqrt(held.sum())
        ]
        winner = int(min(as_good, key=lambda member: weights[member]))
        self.hidden_ = sizes[winner].tolist()
        shown = list(dict.fromkeys([winner, *best]))[:TABULATED]
        with np.errstate(all="ignore"):
            alike = np.atleast_2d(np.corrcoef(batch.predict(inputs)[shown]))
        rows = [
            [
                starred(f"{n + 1}: " + "-".join(map(str, batch.sizes[m])), bool(m == winner)),
                str(weights[m]),
                f"{scaling.y_sd * errors[m] ** 0.5:.4g}",
                *(f"{r:.3f}" for r in alike[n]),
            ]
            for n, m in enumerate(shown)
        ]
        headings = (
            N_("Network"),
            N_("Weights"),
            N_("RMSE (used to choose)"),
            *(f"r {n + 1}" for n in range(len(shown))),
        )
        self.plots_.append(Listing.of(N_("The best networks"), headings, rows))
        final = Batch(X.shape[1], [self.hidden_], rng)
        final.train(inputs, target, self.epochs, 0.01, part(progress, 0.9, 1))
        return final.network(0, scaling)
