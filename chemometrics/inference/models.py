"""The few forms that every fitted model ends in. Each maps (n_samples, n_in) to (n_samples,)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Floats, distances
from chemometrics.inference.stored import Stored
from chemometrics.inference.transforms import Transform, apply_all

BLOCK_ROWS = 512


def _sigmoid(values: NDArray[Any]) -> NDArray[Any]:
    np.negative(values, out=values)
    with np.errstate(over="ignore"):  # 1 / inf is the right limit
        np.exp(values, out=values)
    values += 1
    return np.asarray(np.divide(1, values, out=values))


# Each overwrites its argument: a genetic search calls them thousands of times.
ACTIVATIONS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "sigmoid": _sigmoid,
    "sine": lambda values: np.sin(values, out=values),
    "hardlim": lambda values: np.heaviside(values, 1, out=values),
}


class Model(Stored):
    def __call__(self, inputs: Floats) -> Floats:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class Linear(Model, kind="linear"):
    coefficients: Floats
    intercept: float

    def __call__(self, inputs: Floats) -> Floats:
        return inputs @ self.coefficients + self.intercept


@dataclass(frozen=True, eq=False, repr=False)
class Network(Model, kind="network"):
    """Hidden layers of shape (n_in, n_out), with any input scaling folded into the first."""

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    activation: str
    output: Linear

    def __call__(self, inputs: Floats) -> Floats:
        for weights, biases in zip(self.weights, self.biases, strict=True):
            inputs = ACTIVATIONS[self.activation](inputs @ weights + biases)
        return self.output(inputs)


@dataclass(frozen=True, eq=False, repr=False)
class Chain(Model, kind="chain"):
    steps: tuple[Transform, ...]
    model: Model

    def __call__(self, inputs: Floats) -> Floats:
        return self.model(apply_all(self.steps, inputs))


def _matern(distances: Floats) -> Floats:
    reach = np.sqrt(5) * distances
    return np.asarray((1 + reach * (1 + reach / 3)) * np.exp(-reach))


KERNELS: dict[str, Callable[[Floats], Floats]] = {
    "matern": _matern,  # of order 5/2
    "gaussian": lambda distances: np.exp(-(distances**2)),
}


@dataclass(frozen=True, eq=False, repr=False)
class KernelExpansion(Model, kind="kernel"):
    """A sum over centres and length scales. Distances are of (inputs − mean) · scale."""

    kernel: str
    mean: Floats
    scale: Floats
    centres: Floats  # (n_centres, n_in), already scaled
    lengths: Floats
    weights: Floats  # (n_lengths, n_centres)
    intercept: float

    def __call__(self, inputs: Floats) -> Floats:
        predicted = np.full(len(inputs), self.intercept)
        for start in range(0, len(inputs), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            apart = distances((inputs[rows] - self.mean) * self.scale, self.centres)
            for length, weights in zip(self.lengths, self.weights, strict=True):
                predicted[rows] += KERNELS[self.kernel](apart / length) @ weights
        return predicted


@dataclass(frozen=True, eq=False, repr=False)
class Blend(Model, kind="blend"):
    members: tuple[Model, ...]
    weights: Floats

    def __call__(self, inputs: Floats) -> Floats:
        return np.asarray(self.weights @ [member(inputs) for member in self.members])
