"""What a file holds, as one flat mapping."""

from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.writing import flat
from nirapp.records import hdf5
from nirapp.records.calibration import Calibration, InputKind
from nirapp.records.columns import text_columns
from nirapp.records.journal import journal_path, read_session
from nirapp.records.request import ReadOptions
from nirapp.records.rows import Edit, Fruit, Point, ReferenceValue, Result
from nirapp.records.session import Session
from nirapp.tasks.calibrate.merit import figures_of_merit
from nirapp.tasks.companions.agreement import agreement_figures
from nirapp.tasks.load import load
from nirapp.tasks.outputs import is_dispute_file

Facts = dict[str, Any]


class FileKind(Enum):
    BENCH_CALIBRATION = auto()
    COMPANION_CALIBRATION = auto()  # it takes readings or photographs
    DISPUTE_FILE = auto()
    DATA = auto()


def kind_of_file(path: Path) -> FileKind:
    """Return what a file or folder is for. Raises `InputError` if it cannot be read."""
    if path.is_dir():
        return FileKind.DATA
    if hdf5.kind_of(path) == hdf5.CALIBRATION:
        takes_spectra = Calibration.load(path).inputs.kind == InputKind.SPECTRA
        return FileKind.BENCH_CALIBRATION if takes_spectra else FileKind.COMPANION_CALIBRATION
    return FileKind.DISPUTE_FILE if path.suffix.lower() == ".zip" else FileKind.DATA


def _axis_facts(axis: Floats, unit: str) -> Facts:
    ends = axis[[0, -1]].tolist() if axis.size else [None, None]
    return {
        "n_wavelengths": axis.size,
        "axis_unit": unit,
        "axis_first": ends[0],
        "axis_last": ends[1],
    }


def _listed(cells: Any) -> str:
    return ", ".join(filter(None, dict.fromkeys(cells)))


def _companion_facts(calibration: Calibration) -> Facts:
    if calibration.inputs.kind == InputKind.SPECTRA:
        return {}
    figures = {} if calibration.facts.summary else agreement_figures(calibration)
    return figures | {"predictors": ", ".join(calibration.inputs.names)}


def describe_calibration(calibration: Calibration) -> Facts:
    inputs, target, predictor = calibration.inputs, calibration.target, calibration.predictor
    return flat(
        {
            "kind": "calibration",
            "name": calibration.name,
            "simulated": calibration.simulated,
            "target": target.property,
            "unit": target.unit,
            "method": target.method,
            "basis": target.basis,
            "recipe": calibration.request.recipe,
            "components": calibration.facts.components,
            "seed": calibration.request.seed,
            "split": calibration.facts.split,
            "folds_by": calibration.facts.folds_by,
            **figures_of_merit(calibration),
            "predicts_nothing": calibration.facts.predicts_nothing,
            "n_suspects": len(calibration.facts.suspects),
            "interval_half_width": predictor.half_width,
            "range_low": predictor.low,
            "range_high": predictor.high,
            **_companion_facts(calibration),
            "quantity": inputs.quantity,
            **_axis_facts(inputs.axis, inputs.axis_unit),
            "instrument": inputs.instrument,
            "integration_ms": inputs.integration_ms,
            "scans": inputs.scans,
            "boxcar": inputs.boxcar,
            "id": calibration.id,
            "parent": calibration.parent,
            "adjustment": calibration.made_from_parent_by,
            "checksum": calibration.checksum,
            "created": calibration.created,
            "software": calibration.software,
        }
    )


def describe_session(session: Session) -> Facts:
    fruit = session[Fruit].where(excluded="")
    references = session[ReferenceValue].where(excluded="")
    return {
        "kind": "session",
        "simulated": session.simulated,
        "n_fruit": len(fruit),
        "n_excluded": len(session[Fruit]) - len(fruit),
        "n_points": len(session[Point]),
        "n_lots": len(set(fruit["lot"]) - {""}),
        "n_references": int(np.isfinite(references["value"]).sum()),
        "n_pending": int(np.isnan(references["value"]).sum()),
        "properties": _listed(references["property"]),
        "n_results": len(session[Result]),
        "calibrations": _listed(session[Result]["calibration"]),
        "n_edits": len(session[Edit]),
        "instrument": _listed(session[Point]["instrument"]),
        **_axis_facts(session.axis, session.axis_unit),
        "id": session.id,
        "created": session.created,
    }


def describe(path: Path, options: ReadOptions) -> Facts:
    """Reading a session or calibration verifies its checksums, so damage raises an error."""
    if is_dispute_file(path):
        from nirapp.tasks.lots import dispute

        return flat(dispute.verify(path))
    kind = None if path.is_dir() else hdf5.kind_of(path)
    if kind == hdf5.CALIBRATION:
        return describe_calibration(Calibration.load(path))
    if kind == hdf5.SESSION:
        return flat(
            describe_session(read_session(path)) | {"has_journal": journal_path(path).exists()}
        )
    dataset = load(path, options)
    return flat(
        {
            "kind": "table",
            "simulated": dataset.simulated,
            "n_rows": len(dataset),
            "n_samples": len(set(dataset.samples)),
            "quantity": dataset.quantity,
            **_axis_facts(dataset.axis, dataset.axis_unit),
            "columns": _listed(text_columns(dataset)),
        }
    )
