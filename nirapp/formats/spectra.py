"""What the readers of instrument files share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PurePath

import numpy as np
from numpy.typing import ArrayLike

from nirapp.formats.axis import axis_unit, in_rising_nm
from nirapp.formats.numbers import COMMA, POINT, plain_number
from nirapp.messages import InputError, Problem
from nirapp.records.cells import texts
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import Quantity, looks_like_percent


def machine_number(text: str) -> float:
    """Read a number that a program wrote: either decimal mark, and no thousands mark."""
    number = plain_number(text.strip(), COMMA if "," in text else POINT)
    return float(number or text)


@contextmanager
def parsing(source: str, kind: str) -> Iterator[None]:
    """Other people's parsers raise anything on a damaged file, Rust panics included."""
    try:
        yield
    except (Problem, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(
            "damaged_import",
            "{source} looks like {kind}, but is damaged, cut short or of a variant that cannot be "
            "read ({detail}).",
            source=source,
            kind=kind,
            detail=" ".join(str(error).split())[:200] or type(error).__name__,
        ) from error


def spectra_dataset(
    source: str,
    axis: ArrayLike,
    spectra: ArrayLike,
    axis_label: str,
    *,
    quantity: Quantity = Quantity.UNSTATED,
    facts: Sequence[Mapping[str, str]] = (),
    names: Sequence[str] = (),
) -> Dataset:
    """`facts` are columns: one mapping a spectrum, or one for all. Unnamed ones take the file's."""
    positions = np.array(axis, dtype=float)
    values = np.atleast_2d(np.array(spectra, dtype=float))
    if positions.size < 2 or values.shape[1:] != positions.shape:
        raise ValueError("it has no spectrum that fits its axis")
    values[np.isinf(values)] = np.nan
    if quantity == Quantity.REFLECTANCE and looks_like_percent(values):
        quantity = Quantity.UNSTATED
    each = list(facts) * len(values) if len(facts) == 1 else facts
    headings = dict.fromkeys(name for known in each for name, cell in known.items() if cell)
    stem = PurePath(source).stem
    numbered = [f"{stem} {number + 1}" for number in range(len(values))]
    return in_rising_nm(
        Dataset(
            samples=texts(names or ([stem] if len(values) == 1 else numbered)),
            values=values,
            axis=positions,
            extra={name: texts(known.get(name, "") for known in each) for name in headings},
            quantity=quantity,
            axis_unit=axis_unit(positions, axis_label, source),
            source=source,
        )
    )
