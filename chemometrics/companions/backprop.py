"""Sigmoid networks trained by backpropagation, many at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import finite_inverse
from chemometrics.genetic import Genes
from chemometrics.inference.models import ACTIVATIONS, Linear, Network
from chemometrics.progress import Event, Progress

RATE = 0.01
DECAY = 0.2  # squared weights against the summed squared error, so that long training is safe


@dataclass(frozen=True)
class Scaling:
    """Inputs go to [−1, 1], and the target to unit variance."""

    middle: Floats
    scale: Floats
    y_mean: float
    y_sd: float

    @classmethod
    def of(cls, X: Floats, y: Floats) -> "Scaling":
        middle = (X.max(axis=0) + X.min(axis=0)) / 2
        return cls(
            middle, 2 * finite_inverse(np.ptp(X, axis=0)), float(y.mean()), float(y.std()) or 1.0
        )

    def apply(self, X: Floats, y: Floats) -> tuple[Genes, Genes]:
        inputs, target = (X - self.middle) * self.scale, (y - self.y_mean) / self.y_sd
        return inputs.astype(np.float32), target.astype(np.float32)


class Batch:
    """Networks of equal depth, padded to equal width. `genes` holds one network's weights a row."""

    def __init__(
        self, inputs: int, hidden: Sequence[Sequence[int]], rng: np.random.Generator
    ) -> None:
        self.sizes = np.array([[inputs, *sizes, 1] for sizes in hidden])
        self._shapes = [(int(a) + 1, int(b)) for a, b in pairwise(self.sizes.max(axis=0))]
        self.genes: Genes = np.zeros((len(hidden), sum(a * b for a, b in self._shapes)), np.float32)
        for layer, (ins, outs) in zip(self.layers(self.genes), pairwise(self.sizes.T), strict=True):
            for weights, n_in, n_out in zip(layer, ins, outs, strict=True):
                drawn = rng.uniform(-1, 1, (n_in + 1, n_out)) * np.sqrt(24 / (n_in + n_out))
                weights[:n_in, :n_out] = drawn[:-1] / (4 if n_out == 1 else 1)
                weights[-1, :n_out] = drawn[-1] / 2
        self._is_real = self.genes != 0

    def layers(self, genes: Genes) -> list[Genes]:
        """Return views of shape (networks, inputs + 1, outputs), with the biases last."""
        ends = np.cumsum([0] + [a * b for a, b in self._shapes])
        return [
            genes[:, a:b].reshape(len(genes), *shape)
            for (a, b), shape in zip(pairwise(ends), self._shapes, strict=True)
        ]

    @staticmethod
    def forward(layers: list[Genes], X: Genes) -> list[Genes]:
        outputs = [X]
        for layer in layers:
            drive = outputs[-1] @ layer[:, :-1]
            drive += layer[:, -1:]
            outputs.append(drive if layer is layers[-1] else ACTIVATIONS["sigmoid"](drive))
        return outputs

    def predict(self, X: Genes, genes: Genes | None = None) -> Genes:
        return self.forward(self.layers(self.genes if genes is None else genes), X)[-1][..., 0]

    def train(self, X: Genes, y: Genes, epochs: int, goal: float, progress: Progress) -> None:
        """Full-batch descent with Adam's steps. A network stops at a mean square of `goal`."""
        gradient, first, second = (np.zeros_like(self.genes) for _ in range(3))
        layers = self.layers(self.genes)
        slopes = self.layers(gradient)
        ones = np.ones(len(y), np.float32)
        for epoch in range(1, epochs + 1):
            outputs = self.forward(layers, X)
            delta = outputs.pop() - y[:, None]
            is_learning = np.vecdot(delta[..., 0], delta[..., 0]) > goal * len(y)
            if not is_learning.any():
                break
            for layer, slope, below in zip(layers[::-1], slopes[::-1], outputs[::-1], strict=True):
                slope[:, :-1], slope[:, -1] = below.mT @ delta, ones @ delta
                if below is not X:
                    delta = (
                        delta * layer[:, :-1].mT
                        if delta.shape[2] == 1
                        else delta @ layer[:, :-1].mT
                    )
                    delta *= below - below * below
            gradient += DECAY / 2 * self.genes
            gradient *= self._is_real
            first += 0.1 * (gradient - first)
            second += 0.001 * (gradient * gradient - second)
            rate = RATE * (1 - 0.999**epoch) ** 0.5 / (1 - 0.9**epoch)
            self.genes -= rate * first / (np.sqrt(second) + 1e-8) * is_learning[:, None]
            if not epoch % 25:
                progress(Event("network", epoch / epochs))

    def network(self, member: int, scaling: Scaling) -> Network:
        layers = [layer[member].astype(float) for layer in self.layers(self.genes)]
        cuts = list(zip(layers, pairwise(self.sizes[member]), strict=True))
        weights = [w[:a, :b] for w, (a, b) in cuts]
        biases = [w[-1, :b] for w, (_, b) in cuts]
        weights[0] = weights[0] * scaling.scale[:, None]
        biases[0] = biases[0] - scaling.middle @ weights[0]
        output = Linear(
            scaling.y_sd * weights.pop()[:, 0],
            float(scaling.y_mean + scaling.y_sd * biases.pop()[0]),
        )
        return Network(tuple(weights), tuple(biases), "sigmoid", output)
