"""A calibration: the fitted arrays, what they mean, where they came from, and its HDF5 file."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

import nirapp
from chemometrics.arrays import Floats, Indices, Mask, Texts
from chemometrics.inference.predictor import Predictor
from chemometrics.inference.stored import from_tree, to_tree
from chemometrics.plots import Diagnostic
from nirapp.messages import InputError
from nirapp.records import hdf5
from nirapp.records.files import require_folder
from nirapp.records.quantities import UNSTATED
from nirapp.records.request import CalibrationRequest
from nirapp.records.rows import new_id, now

FORMAT_VERSION = 1
CHECK_SAMPLES = 3
CHECK_TOLERANCE = 1e-6  # of the reference range: room for another processor's rounding

CALIBRATION, TEST, EXCLUDED = "calibration", "test", "excluded"
INHERITED = "inherited"  # in an adjusted version, the samples that its ancestors learned from


@dataclass(frozen=True)
class Inputs:
    """What the model is to be given. Settings that are unknown or were mixed are NaN."""

    axis: Floats
    axis_unit: str
    names: Texts  # of predictors that are not wavelengths
    quantity: str  # as modelled
    given_as: str  # as the calibration data came
    instrument: str
    integration_ms: float
    scans: float
    boxcar: float


@dataclass(frozen=True)
class Target:
    property: str
    unit: str
    method: str
    basis: str


@dataclass(frozen=True)
class Samples:
    """One entry a sample, including the test samples and those excluded."""

    sample: Texts
    role: Texts
    reason: Texts  # for an exclusion
    lot: Texts
    group: Indices  # samples that no split or fold parts
    fold: Indices  # −1 outside the calibration set
    reference: Floats
    predicted: Floats
    cross_validated: Floats  # NaN outside the calibration set
    spectra: Floats

    @property
    def own(self) -> Mask:
        """Which samples are this version's calibration set."""
        return np.asarray(self.role == CALIBRATION)

    @property
    def residuals(self) -> Floats:
        """The out-of-fold errors of the calibration set."""
        return (self.cross_validated - self.reference)[self.own]

    @property
    def learned(self) -> Mask:
        """Which samples this calibration, or a parent, was fitted to."""
        return np.isin(self.role, (CALIBRATION, INHERITED))


@dataclass(frozen=True)
class Calibration:
    request: CalibrationRequest
    inputs: Inputs
    target: Target
    predictor: Predictor
    samples: Samples
    plots: tuple[Diagnostic, ...]
    facts: dict[str, Any]  # JSON: the split, data hash, conditions seen, and so on
    simulated: bool
    name: str
    id: str = field(default_factory=new_id)
    parent: str = ""
    created: str = field(default_factory=now)
    software: str = nirapp.__version__

    @property
    def boxcar(self) -> int | None:
        return None if np.isnan(self.inputs.boxcar) else int(self.inputs.boxcar)

    @cached_property
    def checksum(self) -> str:
        return _digest(self._content())

    def _content(self) -> hdf5.Tree:
        return {
            "id": self.id,
            "parent": self.parent,
            "name": self.name,
            "created": self.created,
            "software": self.software,
            "simulated": self.simulated,
            "request": self.request.to_json(),
            "facts": json.dumps(self.facts),
            "inputs": vars(self.inputs),
            "target": vars(self.target),
            "samples": vars(self.samples),
            "predictor": to_tree(self.predictor),
            "plots": to_tree(self.plots),
        }

    def to_tree(self) -> hdf5.Tree:
        spectra = self.samples.spectra[self.samples.own][:CHECK_SAMPLES]
        check = {"spectra": spectra, "predicted": self.predictor.predict(spectra)}
        header = {"format": hdf5.CALIBRATION, "format_version": FORMAT_VERSION}
        return header | {"checksum": self.checksum, "check": check} | self._content()

    def save(self, path: Path) -> None:
        require_replaceable(path)
        hdf5.write_tree(path, self.to_tree())

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        tree = hdf5.read_tree(path, hdf5.CALIBRATION, FORMAT_VERSION)
        with hdf5.interpreting(path):
            checksum, check = tree.pop("checksum"), tree.pop("check")
            del tree["format"], tree["format_version"]
            if _digest(tree) != checksum:
                raise ValueError("its checksum does not match")
            tree.update(
                request=CalibrationRequest.from_json(tree["request"]),
                facts=json.loads(tree["facts"]),
                inputs=Inputs(**tree["inputs"]),
                target=Target(**tree["target"]),
                samples=Samples(**tree["samples"]),
                predictor=from_tree(tree["predictor"]),
                plots=from_tree(tree["plots"]),
            )
            calibration = cls(**tree)
            predictor = calibration.predictor
            error = abs(predictor.predict(check["spectra"]) - check["predicted"]).max()
        if not error <= CHECK_TOLERANCE * (predictor.high - predictor.low):
            raise InputError(
                "self_check_failed",
                "{path} does not reproduce its stored predictions here, so it is not used.",
                path=path,
            )
        return calibration._with_checksum(checksum)

    def stated_as(self, quantity: str) -> "Calibration":
        """Return the same calibration, once the user has said what its spectra were."""
        if not quantity or self.inputs.quantity != UNSTATED:
            return self
        stated = replace(self, inputs=replace(self.inputs, quantity=quantity, given_as=quantity))
        vars(stated)["as_stored"] = self
        return stated._with_checksum(self.checksum)

    @cached_property
    def as_stored(self) -> "Calibration":
        return replace(self)._with_checksum(self.checksum)

    def _with_checksum(self, checksum: str) -> "Calibration":
        vars(self)["checksum"] = checksum  # results must name the file as it is stored
        return self


def require_replaceable(path: Path) -> None:
    """A slip in the output name must not destroy a session or a table."""
    require_folder(path)
    if path.exists() and path.stat().st_size and hdf5.kind_of(path) != hdf5.CALIBRATION:
        raise InputError(
            "would_overwrite",
            "{path} exists and is not a calibration, so it is kept. Choose another name.",
            path=path,
        )


def _digest(tree: hdf5.Tree) -> str:
    """Return the SHA-256 of the content, which does not depend on how HDF5 lays it out."""
    digest = hashlib.sha256()
    for name, value in sorted(tree.items()):
        if isinstance(value, dict):
            content = _digest(value).encode()
        elif (array := np.asarray(value)).dtype.kind in "OU":
            content = json.dumps(array.tolist()).encode()
        else:
            content = str(array.shape).encode() + array.astype("<f8").tobytes()
        digest.update(f"{name}:{len(content)}:".encode() + content)
    return digest.hexdigest()
