"""The few forms that every fitted model ends in. Each maps (n_samples, n_in) to (n_samples,)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Floats
from chemometrics.inference.stored import Stored
from chemometrics.inference.transforms import Transform, apply_all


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


@dataclass(frozen=True)
class Linear(Model, kind="linear"):
    coefficients: Floats
    intercept: float

    def __call__(self, inputs: Floats) -> Floats:
        return inputs @ self.coefficients + self.intercept


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Chain(Model, kind="chain"):
    steps: tuple[Transform, ...]
    model: Model

    def __call__(self, inputs: Floats) -> Floats:
        return self.model(apply_all(self.steps, inputs))
