"""nirapp from Python. Each function runs the use case of the command with the same name.

Options are named as the command's are, and have its defaults. What the command would print as a
note is logged as a warning of the logger `nirapp`. Anything wrong with the input, a recipe
included, raises `InputError`.
"""

import contextlib
import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack, get_args, get_type_hints

from chemometrics.errors import DataError
from chemometrics.steps import DEFAULT_RECIPE
from nirapp.messages import InputError, Message
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import stated
from nirapp.records.request import CalibrationRequest, ReadOptions
from nirapp.tasks.actor import Actor
from nirapp.tasks.apply import apply_calibration
from nirapp.tasks.lab import Lab
from nirapp.tasks.load import Source, rows_of
from nirapp.tasks.predict import Predictions
from nirapp.tasks.versions import save_calibration

if TYPE_CHECKING:
    from nirapp.tasks.maintain.adjust import Adjustment
    from nirapp.tasks.maintain.validate import Validation

File = str | os.PathLike[str]
Data = Dataset | File | Sequence[File]


class Reading(TypedDict, total=False):
    """The options for reading data, which every function here takes."""

    where: str | Sequence[str]  # keeps the rows with COLUMN=VALUE
    references: File  # a sheet of reference values, joined on sample id
    given: Literal["reflectance", "percent-reflectance", "absorbance", "counts"]
    samples_in: Literal["rows", "columns"]
    axis_unit: Literal["nm", "cm-1"]
    decimal: Literal["point", "comma"]
    moisture_as: Literal["percent", "fraction"]
    numbered_files: Literal["points", "samples"]
    dates: Literal["dmy", "mdy"]
    sheet: str  # of a workbook, or a MATLAB matrix
    encoding: str
    tare: str  # the heading of a sheet's dish weights, or "none"
    replicates: Literal["average", "separate"]


def _log(notes: Iterable[Message]) -> None:
    for note in notes:
        logging.getLogger("nirapp").warning("%s", note)


def _several(value: str | Sequence[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def _read_options(reading: Reading) -> ReadOptions:
    kinds = get_type_hints(Reading)
    answers = {name: str(v) for name, v in reading.items() if name not in ("where", "references")}
    for name, answer in answers.items():
        if name not in kinds:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if (choices := get_args(kinds[name])) and answer not in choices:
            raise InputError(
                "bad_answer",
                "{name} must be one of {choices}, not {value}.",
                name=name,
                choices=", ".join(choices),
                value=answer,
            )
    return ReadOptions(**answers)


def _source(data: Data, reading: Reading) -> Source | Dataset:
    options, where = _read_options(reading), _several(reading.get("where", ()))
    sheet = Path(reading["references"]) if "references" in reading else None
    if isinstance(data, Dataset):
        return Source((), sheet, options, where).completed(stated(data, options.given))
    files = [data] if isinstance(data, str | os.PathLike) else data
    if not isinstance(files, Sequence) or not files:
        raise InputError(
            "not_data", "Give a file, a folder or a Dataset. Dataset.from_arrays takes arrays."
        )
    return Source([Path(file) for file in files], sheet, options, where)


def _model(model: Calibration | File) -> Calibration:
    return model if isinstance(model, Calibration) else Calibration.load(Path(model))


@contextlib.contextmanager
def _as_input_errors() -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise InputError(error.code, error.template, **error.values) from error


def read(data: File | Sequence[File], **reading: Unpack[Reading]) -> Dataset:
    """Return one row for each spectrum in a session, any other file, a folder, or several."""
    rows = rows_of(_source(data, reading))
    _log(rows.notes)
    return rows


def calibrate(
    data: Data,
    target: str,
    *,
    recipe: str = DEFAULT_RECIPE,
    test: str = "",
    test_share: float = 0.0,
    folds: str | int = "",
    seed: int = 0,
    exclude: Mapping[str, str] | None = None,
    predictors: str | Sequence[str] = (),
    unit: str = "",
    method: str = "",
    name: str = "",
    notes: str = "",
    **reading: Unpack[Reading],
) -> Calibration:
    """Return a calibration for the column `target`. It is not stored until its `save` is called.

    `test` is "spxy", "kennard-stone", "random", "none" or "COLUMN=VALUE"; by default whole lots or
    days if there are five, else SPXY. `test_share` is the share of the samples that is held out,
    by default 50 in 220. `folds` names a column of lots, such as a year; a number or
    "loo" ignores lots. `exclude` gives the reason for each id to leave out.
    `predictors` names columns to model in place of spectra. `unit` and `method` describe the
    reference values. The same data and `seed` give the same calibration.
    """
    from nirapp.tasks.calibrate import calibrate as build

    source = _source(data, reading)
    files = source if isinstance(source, Source) else Source(())
    request = CalibrationRequest(
        data=tuple(map(str, files.paths)),
        target=target,
        recipe=recipe,
        test=test,
        test_share=test_share,
        folds=str(folds),
        seed=seed,
        where=tuple(files.where),
        predictors=tuple(one.strip() for text in _several(predictors) for one in text.split(",")),
        references=str(files.sheet or ""),
        reading=_read_options(reading),
        exclusions=tuple((exclude or {}).items()),
        unit=unit,
        method=method,
        name=name,
        notes=notes,
    )
    with _as_input_errors():
        calibration, found = build(request, rows=source if isinstance(source, Dataset) else None)
    _log(found)
    return calibration


def save(calibration: Calibration, path: Path) -> None:
    _log(save_calibration(Lab(), Actor.named(), calibration, path))


def predict(model: Calibration | File, data: Data, **reading: Unpack[Reading]) -> Predictions:
    """Return a prediction, its 95 % interval and a verdict for each sample.

    Rows with one id are averaged first. A rejected sample's number must not be believed.
    """
    predictions = apply_calibration(Lab(), _model(model), _source(data, reading))
    _log(predictions.notes)
    return predictions


def validate(
    model: Calibration | File,
    data: Data,
    *,
    target: str = "",
    tolerance: float | None = None,
    operator: str = "",
    **reading: Unpack[Reading],
) -> "Validation":
    """Test the model on new samples with reference values, and enter that in its history.

    The result has `passed`, `next_step` and, as `facts`, what `nirapp validate --json` prints.
    `target` heads the reference values, if not the model's property; `tolerance` limits RMSEP.
    """
    from nirapp.tasks.maintain.validate import validate as test

    who, source = Actor.named(operator), _source(data, reading)
    validation = test(Lab(), who, _model(model), source, target=target, tolerance=tolerance)
    _log(validation.notes)
    return validation


def adjust(
    model: Calibration | File,
    data: Data,
    *,
    method: str = "auto",
    target: str = "",
    primary: Data | None = None,
    **reading: Unpack[Reading],
) -> "Adjustment":
    """Return, as its `calibration`, a new version for another season or instrument, not yet saved.

    `method` is "bias", "slope", "pds", "refit", several joined by +, or "auto" for the best.
    `primary` holds the same samples as the first instrument saw them. The result's `errors` gives
    each method's cross-validated error.
    """
    from nirapp.tasks.maintain.adjust import adjust as adjusted

    of_primary = reading.copy()
    of_primary.pop("where", None)
    of_primary.pop("references", None)
    first = None if primary is None else _source(primary, of_primary)
    with _as_input_errors():
        source = _source(data, reading)
        adjustment = adjusted(Lab(), _model(model), source, method, target=target, primary=first)
    _log(adjustment.notes)
    return adjustment
