"""A calibration for other programs and other people."""

import importlib.util
import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from chemometrics.inference.models import KernelExpansion
from chemometrics.inference.stored import parts_of
from nirapp.formats.writing import Output
from nirapp.messages import InputError, Message
from nirapp.records.calibration import Calibration, Role, Samples
from nirapp.records.cells import blanks, number_text, texts
from nirapp.records.facts import Facts, Summary
from nirapp.records.ids import new_id
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate.merit import figures_of_merit
from nirapp.tasks.load.exporting import save
from nirapp.tasks.outputs import require_safe_output, write_output

HOLDS_SPECTRA = Message(
    "holds_spectra",
    "This is a kernel model, which is made of its training spectra, so the file holds them in "
    "pretreated form.",
)


def is_kernel_model(calibration: Calibration) -> bool:
    return any(isinstance(one, KernelExpansion) for one in parts_of(calibration.predictor.model))


def without_samples(calibration: Calibration) -> Calibration:
    """Return a copy that predicts alike, with no sample's spectrum, reference value or id."""
    if is_kernel_model(calibration):
        raise InputError(
            "kernel_model",
            "No copy without the lab's spectra can be made: this is a kernel model, which is made "
            "of its training spectra. Calibrate with PLS or GA-ELM.",
        )
    facts, request, shared = calibration.facts, calibration.request, calibration.shared_error
    nothing, none = np.full(1, np.nan), np.full(1, -1)
    mean = calibration.samples.typical.mean(axis=0, keepdims=True)
    figures, (secv, _) = figures_of_merit(calibration), calibration.secv
    return replace(
        calibration,
        id=new_id(),
        parent=calibration.model_id,  # so that it stays under the model's chart and alarms
        request=CalibrationRequest((), request.target, request.recipe, seed=request.seed),
        samples=Samples(
            sample=blanks(1),
            role=texts([Role.MEAN]),
            reason=blanks(1),
            lot=blanks(1),
            group=none,
            fold=none,
            reference=nothing,
            predicted=nothing,
            cross_validated=nothing,
            spectra=mean,
        ),
        plots=(),
        facts=Facts(
            split=facts.split.partition("=")[0],
            folds_by=facts.folds_by,
            data_sha256=facts.data_sha256,
            components=facts.components,
            varieties=facts.varieties,
            temperatures=facts.temperatures,
            predicts_nothing=facts.predicts_nothing,
            summary=Summary(figures, secv, shared.sd, shared.freedom, bool(shared.is_known)),
        ),
    )


def sensitivity_table(calibration: Calibration) -> Output:
    inputs = calibration.inputs
    places = list(inputs.names) or list(map(number_text, inputs.axis))
    slopes = list(map(number_text, calibration.sensitivity))
    return Output(
        {"variable" if inputs.names.size else "wavelength": places, "sensitivity": slopes}
    )


def _as_onnx(calibration: Calibration) -> bytes:
    if not importlib.util.find_spec("onnx"):
        raise InputError(
            "no_onnx",
            'ONNX export needs the onnx extra. In the source folder: pip install ".[onnx]"',
        )
    from chemometrics.onnx_graph import onnx_bytes

    inputs = calibration.inputs
    about = {
        "name": calibration.name,
        "calibration": calibration.id,
        "property": calibration.target.property,
        "unit": calibration.target.unit,
        "quantity": str(inputs.quantity),
        "axis": json.dumps(inputs.names.tolist() or inputs.axis.tolist()),
        "axis_unit": inputs.axis_unit,
        "simulated": str(calibration.simulated).lower(),
        "holds_training_spectra": str(is_kernel_model(calibration)).lower(),
    }
    return onnx_bytes(calibration.predictor.model, inputs.axis.size, about)


def hand_on(calibration: Calibration, path: Path) -> list[Message]:
    """Write the model as .onnx, a copy without samples as .h5, or its sensitivity as a table."""
    require_safe_output(path)
    suffix, inputs = path.suffix.lower(), calibration.inputs
    notes = [Message("simulated_model", "This calibration is of simulated data.")]
    notes *= calibration.simulated
    if suffix == ".onnx":
        write_output(path, _as_onnx(calibration))
        names = inputs.names.tolist() or [f"{place:g}" for place in inputs.axis]
        takes = Message(
            "onnx_input",
            "The model takes {count} values a sample, from {first} to {last} ({quantity}). It "
            "gives no interval or verdict.",
            count=inputs.axis.size,
            first=names[0],
            last=names[-1],
            quantity=inputs.quantity,
        )
        return [*notes, takes, *[HOLDS_SPECTRA] * is_kernel_model(calibration)]
    if suffix == ".h5":
        write_output(path, without_samples(calibration).file_bytes)
    elif suffix in (".csv", ".xlsx"):
        save(sensitivity_table(calibration), path)
    else:
        raise InputError(
            "bad_model_suffix",
            "A calibration is exported as .onnx, .h5, .csv or .xlsx, not '{suffix}'.",
            suffix=suffix,
        )
    return notes
