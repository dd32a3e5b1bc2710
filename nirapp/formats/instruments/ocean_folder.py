"""Many Ocean text files of one plain form, parsed together because each is so small."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.progress import Event, Progress
from nirapp.formats.instruments.ocean_text import HEADER_LINES, MARKER, read_header
from nirapp.formats.spectra import spectra_dataset
from nirapp.messages import InputError, short_list
from nirapp.records.dataset import Dataset

LARGEST_BYTES = 2**16  # a detector of 2,048 pixels needs half of this
FILES_AT_ONCE = 200
_MARKER = MARKER.encode()
_AS_ONE_LINE = bytes.maketrans(b",\r\n", b".  ")
_MARKER_LINE = re.compile(rb"[\w ]*<<<<<\s*")


class _File(NamedTuple):
    path: Path
    header: list[str]
    numbers: bytes


def _plain_file(path: Path) -> _File | None:
    """Return it if it is a header, a marker, and one block that may end with another marker."""
    with path.open("rb", buffering=0) as file:
        data = file.read(LARGEST_BYTES)
    header, _, rest = data.partition(b"\n" + _MARKER)
    marker = _MARKER_LINE.match(rest)
    if not marker or len(data) == LARGEST_BYTES or not data.isascii() or b"##" in header:
        return None
    numbers, _, end = rest[marker.end() :].partition(_MARKER)
    lines = header.decode().split("\n")
    if _MARKER in header or len(lines) >= HEADER_LINES or (end and not _MARKER_LINE.fullmatch(end)):
        return None
    return _File(path, lines, numbers.rstrip())


def _axis_of(file: _File) -> Floats:
    table = np.loadtxt(io.BytesIO(file.numbers.replace(b",", b".")), comments=None, ndmin=2)
    if table.shape[1] != 2:
        raise ValueError("expected two columns")
    return table[:, 0]


def _spectra(files: Sequence[_File], first: _File, points: int) -> Floats:
    """It is twice as quick to parse a file as one line, and to compare its wavelengths as text."""
    lines = [file.numbers.translate(_AS_ONE_LINE).decode() for file in (first, *files)]
    line_type = np.dtype([("pairs", [("wavelength", "S24"), ("value", float)], points)])
    pairs = np.loadtxt(lines, dtype=line_type, comments=None)["pairs"]
    if np.any(pairs["wavelength"][1:] != pairs["wavelength"][0]):
        raise ValueError("the files differ in their wavelengths")
    return np.array(pairs["value"][1:])


def _read(paths: Sequence[Path], progress: Progress) -> tuple[list[Path], Dataset] | None:
    taken: list[Path] = []
    headers, spectra, axis = [], [], np.empty(0)
    for start in range(0, len(paths), FILES_AT_ONCE):
        progress(Event("reading", start / len(paths)))
        files = list(filter(None, map(_plain_file, paths[start : start + FILES_AT_ONCE])))
        if not (files and all(file.numbers for file in files)):
            return None
        if not taken:
            first, axis = files[0], _axis_of(files[0])
        spectra.append(_spectra(files, first, axis.size))
        headers += [read_header(file.header, file.path.name) for file in files]
        taken += [file.path for file in files]
    label = headers[0].axis_label
    if len(taken) < 2 or any(one.axis_label != label or one.points > axis.size for one in headers):
        return None
    source = short_list((path.name for path in taken), 3)
    facts, names = [one.facts for one in headers], [path.stem for path in taken]
    values = np.concatenate(spectra)
    return taken, spectra_dataset(source, axis, values, label, facts=facts, names=names)


def read_together(paths: Sequence[Path], progress: Progress) -> tuple[list[Path], Dataset] | None:
    """Return the plain Ocean files among `paths`, and a row for each that is named after it.

    Return None if they are not all alike. Read one by one, the odd file is then named.
    """
    try:
        return _read(paths, progress)
    except (OSError, ValueError, InputError):
        return None
