"""A fitted model as an ONNX graph, in double precision. It needs the `onnx` package."""

from functools import singledispatchmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from chemometrics.inference import models, transforms
from chemometrics.inference.stored import Stored

OPSET, IR_VERSION = 17, 8  # old enough for any runtime since 2022
INPUT, OUTPUT = "spectra", "prediction"


class _Graph:
    """Values are named by text. Every one is a matrix with one row for each sample."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Add an operator, and return its output. An input that is not text is a constant."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"value_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: ArrayLike) -> str:
        array, name = np.asarray(values), f"constant_{len(self.constants)}"
        kind = np.int64 if array.dtype.kind in "iu" else np.float64
        self.constants.append(numpy_helper.from_array(array.astype(kind), name))
        return name

    def _affine(self, x: str, weights: ArrayLike, offset: ArrayLike) -> str:
        return self.node("Add", self.node("MatMul", x, weights), np.asarray(offset, dtype=float))

    def _squares(self, x: str) -> str:
        return self.node("ReduceSum", self.node("Mul", x, x), [1])

    def _centred(self, x: str) -> str:
        """A flat row becomes NaN, as in `is_flat`."""
        high, low = (self.node(end, x, axes=[1]) for end in ("ReduceMax", "ReduceMin"))
        size = self.node("Max", self.node("Abs", high), self.node("Abs", low))
        varies = self.node("Greater", self.node("Sub", high, low), self.node("Mul", size, 1e-12))
        mean = self.node("Where", varies, self.node("ReduceMean", x, axes=[1]), np.nan)
        return self.node("Sub", x, mean)

    def _sum(self, terms: list[str]) -> str:
        return self.node("Sum", *terms)

    def through(self, steps: tuple[Stored, ...], x: str) -> str:
        for step in steps:
            x = self.add(step, x)
        return x

    @singledispatchmethod
    def add(self, part: Stored, x: str) -> str:
        raise NotImplementedError(part.kind)

    @add.register
    def _steps(self, part: transforms.Steps, x: str) -> str:
        return self.through(part.steps, x)

    @add.register
    def _joined(self, part: transforms.Joined, x: str) -> str:
        return self.node("Concat", *(self.add(one, x) for one in part.parts), axis=1)

    @add.register
    def _columns(self, part: transforms.Columns, x: str) -> str:
        return self.node("Gather", x, part.indices, axis=1)

    @add.register
    def _snv(self, part: transforms.NormalVariate, x: str) -> str:
        centred = self._centred(x)
        count = self.node("Cast", self.node("Shape", x, start=1), to=TensorProto.DOUBLE)
        variance = self.node("Div", self._squares(centred), self.node("Sub", count, 1.0))
        return self.node("Div", centred, self.node("Sqrt", variance))

    @add.register
    def _msc(self, part: transforms.ScatterCorrection, x: str) -> str:
        centred, shape = self._centred(x), part.reference - part.reference.mean()
        gain = self.node("MatMul", centred, shape[:, None] / (shape @ shape))
        return self.node("Add", self.node("Div", centred, gain), part.reference.mean())

    @add.register
    def _unit_length(self, part: transforms.UnitLength, x: str) -> str:
        return self.node("Div", x, self.node("Sqrt", self._squares(x)))

    @add.register
    def _filter(self, part: transforms.Filter, x: str) -> str:
        """Runtimes have no convolution in double precision, so shifted copies are summed."""
        width, half, end = len(part.weights), len(part.weights) // 2, 2**31

        def columns(start: int, stop: int) -> str:
            return self.node("Slice", x, [start], [stop or end], [1])

        sliding = enumerate(part.weights[:, half])
        middle = [self.node("Mul", columns(n, n + 1 - width), weight) for n, weight in sliding]
        if not half:
            return middle[0]
        head = self.node("MatMul", columns(0, width), part.weights[:, :half])
        tail = self.node("MatMul", columns(-width, 0), part.weights[:, half + 1 :])
        return self.node("Concat", head, self._sum(middle), tail, axis=1)

    @add.register
    def _residual(self, part: transforms.Residual, x: str) -> str:
        scores = self.node("MatMul", x, part.basis)
        return self.node("Sub", x, self.node("MatMul", scores, part.basis.T))

    @add.register
    def _banded(self, part: transforms.Banded, x: str) -> str:
        terms = [
            self.node("Mul", self.node("Gather", x, columns, axis=1), weights)
            for columns, weights in zip(part.indices.T, part.weights.T, strict=True)
        ]
        return self.node("Add", self._sum(terms), part.offset)

    @add.register
    def _projection(self, part: transforms.Projection, x: str) -> str:
        return self.node("MatMul", x, part.matrix)

    @add.register
    def _linear(self, part: models.Linear, x: str) -> str:
        return self._affine(x, part.coefficients[:, None], part.intercept)

    def _activated(self, activation: str, x: str) -> str:
        if activation == "hardlim":
            return self.node("Cast", self.node("GreaterOrEqual", x, 0.0), to=TensorProto.DOUBLE)
        return self.node({"sigmoid": "Sigmoid", "sine": "Sin"}[activation], x)

    @add.register
    def _network(self, part: models.Network, x: str) -> str:
        for weights, biases in zip(part.weights, part.biases, strict=True):
            x = self._activated(part.activation, self._affine(x, weights, biases))
        return self.add(part.output, x)

    def _kernel_values(self, kernel: str, squared: str, length: float) -> str:
        if kernel == "gaussian":
            return self.node("Exp", self.node("Mul", squared, -1 / length**2))
        reach = self.node("Sqrt", self.node("Mul", squared, 5 / length**2))
        factor = self.node("Mul", reach, self.node("Add", self.node("Div", reach, 3.0), 1.0))
        decay = self.node("Exp", self.node("Neg", reach))
        return self.node("Mul", self.node("Add", factor, 1.0), decay)

    @add.register
    def _kernel(self, part: models.KernelExpansion, x: str) -> str:
        scaled = self.node("Mul", self.node("Sub", x, part.mean), part.scale)
        across = self._affine(scaled, -2 * part.centres.T, np.vecdot(part.centres, part.centres))
        # Rounding can make the square of a distance slightly negative.
        squared = self.node("Abs", self.node("Add", across, self._squares(scaled)))
        terms = [
            self.node("MatMul", self._kernel_values(part.kernel, squared, length), weights[:, None])
            for length, weights in zip(part.lengths, part.weights, strict=True)
        ]
        return self.node("Add", self._sum(terms), float(part.intercept))

    @add.register
    def _chain(self, part: models.Chain, x: str) -> str:
        return self.through((*part.steps, part.model), x)

    @add.register
    def _blend(self, part: models.Blend, x: str) -> str:
        pairs = zip(part.members, part.weights, strict=True)
        return self._sum([self.node("Mul", self.add(one, x), weight) for one, weight in pairs])


def onnx_bytes(model: models.Model, variables: int, about: dict[str, str]) -> bytes:
    """The input has shape (n_samples, variables), the output (n_samples,). `about` is metadata."""
    graph = _Graph()
    graph.node("Reshape", graph.add(model, INPUT), [-1])
    graph.nodes[-1].output[0] = OUTPUT
    given = helper.make_tensor_value_info(INPUT, TensorProto.DOUBLE, ["samples", variables])
    returned = helper.make_tensor_value_info(OUTPUT, TensorProto.DOUBLE, ["samples"])
    whole = helper.make_model(
        helper.make_graph(graph.nodes, "calibration", [given], [returned], graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="nirapp",
    )
    helper.set_model_props(whole, about)
    return bytes(whole.SerializeToString())
