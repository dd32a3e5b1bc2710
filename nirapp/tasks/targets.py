"""What a column of reference values means, and whether it is what a calibration predicts."""

from dataclasses import astuple

from chemometrics.arrays import Floats
from nirapp.messages import InputError, some
from nirapp.records.calibration import Target
from nirapp.records.dataset import Dataset


def _single(dataset: Dataset, column: str) -> str:
    values = dataset.distinct(column)
    if len(values) > 1:
        raise InputError(
            "mixed_references",
            "The reference values differ in {column} ({values}), so they are not pooled. "
            "Keep only the rows of one kind.",
            see=f"--where {column}=VALUE",
            column=column,
            values=some(values),
        )
    return values[0] if values else ""


def no_target() -> InputError:
    return InputError(
        "no_target",
        "These spectra have no reference values. Attach a sheet of them.",
        see="--references",
    )


def describe_target(samples: Dataset, name: str) -> Target:
    heading = samples.find(name) or name
    unit, method, basis = (_single(samples, f"{heading}_{n}") for n in ("unit", "method", "basis"))
    is_percent = any(cell.endswith("%") for cell in samples.column(name))
    return Target(heading, unit or ("%" if is_percent else ""), method, basis)


def reference_values(target: Target, samples: Dataset, name: str) -> Floats:
    """Return new reference values for a calibration, unless they were determined another way."""
    found = describe_target(samples, name)
    for ours, theirs in zip(astuple(target)[1:], astuple(found)[1:], strict=True):
        if ours and theirs and ours.casefold() != theirs.casefold():
            raise InputError(
                "other_method",
                "The calibration predicts {name} as '{ours}', but these values are '{theirs}'. "
                "They cannot be compared.",
                name=target.property,
                ours=ours,
                theirs=theirs,
            )
    return samples.numbers(name)
