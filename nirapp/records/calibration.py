"""A calibration: the fitted arrays, what they mean, where they came from, and its HDF5 file."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import nirapp
from chemometrics.arrays import Floats, Indices, Mask, Texts
from chemometrics.inference.predictor import Predictor
from chemometrics.inference.sensitivity import sensitivity
from chemometrics.inference.stored import from_tree, to_tree
from chemometrics.plots import Diagnostic
from nirapp.messages import InputError
from nirapp.records import hdf5, migrations
from nirapp.records.cells import numbered
from nirapp.records.facts import Facts
from nirapp.records.files import reading
from nirapp.records.ids import new_id
from nirapp.records.quantities import Quantity, looks_like_percent, percent_reflectance
from nirapp.records.request import CalibrationRequest
from nirapp.records.targets import Target
from nirapp.records.times import now

if TYPE_CHECKING:
    from chemometrics.validation.lots import SharedError

CHECK_SAMPLES = 3
CHECK_TOLERANCE = 1e-6  # of the reference range: room for another processor's rounding


class Role(StrEnum):
    CALIBRATION = "calibration"
    TEST = "test"
    EXCLUDED = "excluded"
    INHERITED = "inherited"  # in an adjusted version, a sample that its ancestors learned from
    MEAN = "mean"  # the only row of a copy without samples: their mean spectrum


class InputKind(StrEnum):
    SPECTRA = "spectra"
    COLUMNS = "columns"
    PHOTOGRAPHS = "photographs"


@dataclass(frozen=True, eq=False, repr=False)
class Inputs:
    """What the model is to be given. Settings that are unknown or were mixed are NaN."""

    kind: InputKind
    axis: Floats
    axis_unit: str
    names: Texts  # of predictors that are not wavelengths
    quantity: Quantity  # as modelled
    given_as: Quantity  # as the calibration data came
    instrument: str
    integration_ms: float
    scans: float
    boxcar: float
    tile: Floats  # the shape of the white references on that axis; empty if it is unknown


@dataclass(frozen=True, eq=False, repr=False)
class Samples:
    """One entry a sample, including the test samples and those excluded."""

    sample: Texts
    role: Texts  # each a `Role`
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
        return np.asarray(self.role == Role.CALIBRATION)

    @property
    def typical(self) -> Floats:
        """The spectra of the calibration set, or in a copy without those, their mean."""
        return self.spectra[np.isin(self.role, (Role.CALIBRATION, Role.MEAN))]

    @property
    def residuals(self) -> Floats:
        """The out-of-fold errors of the calibration set."""
        return (self.cross_validated - self.reference)[self.own]

    @property
    def judged(self) -> tuple[Floats, Floats]:
        """Predictions and references of the test samples, or without those, out of fold."""
        test = self.role == Role.TEST
        if test.sum() > 1:
            return self.predicted[test], self.reference[test]
        return self.cross_validated[self.own], self.reference[self.own]

    @property
    def learned(self) -> Mask:
        """Which samples this calibration, or a parent, was fitted to."""
        return np.isin(self.role, (Role.CALIBRATION, Role.INHERITED))


class _LoadedFile(NamedTuple):
    content: bytes
    checksum: str


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """A fitted model with its interval, outlier screen and samples. It never changes."""

    request: CalibrationRequest
    inputs: Inputs
    target: Target
    predictor: Predictor
    samples: Samples
    plots: tuple[Diagnostic, ...]
    facts: Facts
    simulated: bool
    name: str
    id: str = field(default_factory=new_id)
    parent: str = ""
    created: str = field(default_factory=now)
    software: str = nirapp.__version__
    # Not an argument, so that a changed copy does not pass for the file.
    _file: _LoadedFile | None = field(default=None, init=False, compare=False)

    def __repr__(self) -> str:
        if self.facts.summary:
            return f"<Calibration {self.name!r}: {self.target.property}, without its samples>"
        error = np.sqrt(np.mean(self.samples.residuals**2))
        label = ", simulated" if self.simulated else ""
        return (
            f"<Calibration {self.name!r}: {self.target.property} by {self.request.recipe}, "
            f"{self.samples.own.sum()} samples, RMSECV {error:.3g}{label}>"
        )

    @property
    def boxcar(self) -> int | None:
        return None if np.isnan(self.inputs.boxcar) else int(self.inputs.boxcar)

    @property
    def model_id(self) -> str:
        """The id that it shares with versions that only name its quantity or lack samples."""
        is_copy = self.facts.summary and not self.facts.adjustment
        return self.parent if self.facts.is_restated or is_copy else self.id

    @cached_property
    def fingerprint(self) -> str:
        """The same for every calibration with these fitted numbers, whatever its id."""
        return _digest({"model": to_tree(self.predictor.model)})

    @property
    def models(self) -> list[str]:
        """Its fingerprint, and those of the calibrations whose errors it has kept."""
        adjustment = self.facts.adjustment
        return [self.fingerprint, *(adjustment.follows.split() if adjustment else ())]

    @property
    def made_from_parent_by(self) -> str:
        if self.facts.summary and not self.facts.is_restated:
            return "copy without samples"
        if self.facts.is_restated:
            return f"stated as {self.inputs.quantity}"
        return self.facts.adjustment.method if self.facts.adjustment else ""

    @property
    def secv(self) -> tuple[float, int]:
        """The SD of the cross-validated errors, and their number."""
        if summary := self.facts.summary:
            return summary.secv, summary.figures["n_calibration"]
        return float(self.samples.residuals.std(ddof=1)), int(self.samples.own.sum())

    @cached_property
    def sensitivity(self) -> Floats:
        """How the prediction of the mean spectrum changes with the value at each wavelength."""
        return sensitivity(self.predictor.model, self.samples.typical.mean(axis=0))

    @cached_property
    def shared_error(self) -> "SharedError":
        """The error that the fruit of one lot have in common."""
        from chemometrics.validation.lots import SharedError, shared_error

        if known := self.predictor.uncertainty:
            return SharedError(known.shared_sd, known.shared_freedom, is_known=known.lots > 1)
        if kept := self.facts.summary:
            return SharedError(kept.shared_sd, kept.shared_freedom, is_known=kept.is_shared_known)
        samples = self.samples
        return shared_error(samples.residuals, numbered(samples.lot[samples.own].tolist()))

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 of its content, in the format that it was first stored in."""
        return self._file.checksum if self._file else _digest(self._content())

    @cached_property
    def file_bytes(self) -> bytes:
        """Its file. One that was loaded is never written anew, so that its checksum holds."""
        if self._file:
            return self._file.content
        spectra = self.samples.typical[:CHECK_SAMPLES]
        header = {
            "format": hdf5.CALIBRATION,
            "format_version": migrations.CALIBRATION.version,
            "checksum": self.checksum,
            "check": {"spectra": spectra, "predicted": self.predictor.predict(spectra)},
        }
        return hdf5.to_bytes(header | self._content())

    def _content(self) -> hdf5.Tree:
        return {
            "id": self.id,
            "parent": self.parent,
            "name": self.name,
            "created": self.created,
            "software": self.software,
            "simulated": self.simulated,
            "request": self.request.to_json(),
            "facts": self.facts.to_json(),
            "inputs": asdict(self.inputs),
            "target": asdict(self.target),
            "samples": vars(self.samples),  # asdict would copy the spectra
            "predictor": to_tree(self.predictor),
            "plots": to_tree(self.plots),
        }

    def save(self, path: str | Path) -> None:
        """Write its file as `nirapp calibrate -o` does, and enter it in the history.

        A calibration that it replaces is kept in the history. Any other file is refused with
        `InputError`, and so is its own parent.
        """
        from nirapp.library import save

        save(self, Path(path))

    @classmethod
    def load(cls, path: str | Path) -> "Calibration":
        """Read a calibration of any release.

        Raises `InputError` if the file is damaged, or does not give its stored predictions here.
        """
        path = Path(path)
        if hdf5.kind_of(path) != hdf5.CALIBRATION:
            raise hdf5.wrong_kind(path, hdf5.CALIBRATION)
        with reading(path):
            content = path.read_bytes()
        tree = hdf5.read_tree(path, hdf5.CALIBRATION, migrations.CALIBRATION, content)
        with hdf5.interpreting(path):
            checksum, check = tree.pop("checksum"), tree.pop("check")
            version = tree.pop("format_version")
            del tree["format"]
            if _digest(tree) != checksum:
                raise ValueError("its checksum does not match")
            migrations.CALIBRATION.upgrade(tree, version, path)
            calibration = cls._from_content(tree)
            predictor = calibration.predictor
            error = abs(predictor.predict(check["spectra"]) - check["predicted"]).max()
        if not error <= CHECK_TOLERANCE * (predictor.high - predictor.low):
            raise InputError(
                "self_check_failed",
                "{path} does not reproduce its stored predictions here, so it is not used.",
                path=path,
            )
        object.__setattr__(calibration, "_file", _LoadedFile(content, checksum))
        return calibration

    @classmethod
    def _from_content(cls, tree: hdf5.Tree) -> "Calibration":
        inputs = tree["inputs"]
        inputs.update(
            kind=InputKind(inputs["kind"]),
            quantity=Quantity(inputs["quantity"]),
            given_as=Quantity(inputs["given_as"]),
        )
        tree.update(
            request=CalibrationRequest.from_json(tree["request"]),
            facts=Facts.from_json(tree["facts"]),
            inputs=Inputs(**inputs),
            target=Target(**tree["target"]),
            samples=Samples(**tree["samples"]),
            predictor=from_tree(tree["predictor"]),
            plots=from_tree(tree["plots"]),
        )
        return cls(**tree)

    def stating(self, quantity: Quantity) -> "Calibration":
        """Return a child version that says what its spectra were; itself, if it says so already.

        The same statement gives the same id in every installation.
        """
        if self.inputs.quantity != Quantity.UNSTATED or quantity == Quantity.UNSTATED:
            return self
        if quantity == Quantity.REFLECTANCE and looks_like_percent(self.samples.typical):
            raise percent_reflectance(self.name)
        return replace(
            self,
            id=hashlib.sha256(f"{self.checksum} {quantity}".encode()).hexdigest()[:32],
            parent=self.model_id,
            inputs=replace(self.inputs, quantity=quantity, given_as=quantity),
            facts=replace(self.facts, is_restated=True),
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
