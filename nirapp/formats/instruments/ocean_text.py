"""OceanView, SpectraSuite, OOIBase32 and Jaz text: `key: value` lines, a marker, then numbers."""

import contextlib
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.numbers import plain_number
from nirapp.formats.spectra import machine_number, parsing, spectra_dataset
from nirapp.messages import InputError
from nirapp.records.cells import number_text
from nirapp.records.dataset import Dataset, same_axis

MARKER = ">>>>>"
HEADER_LINES = 100
_MILLISECONDS = {"sec": 1000.0, "s": 1000.0, "msec": 1.0, "ms": 1.0, "usec": 0.001, "µs": 0.001}
_TIME_KEY = rf"\(({'|'.join(_MILLISECONDS)})\)$"
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_JAVA_DATE = re.compile(r"\w{3} (\w{3}) +(\d+) (\d\d:\d\d:\d\d)(?: \S+)? (\d{4})")


class _Fields(NamedTuple):
    keys: tuple[str, ...]
    values: tuple[str, ...]


class Header(NamedTuple):
    facts: dict[str, str]
    axis_label: str
    points: float  # NaN if it does not say


# The files of a folder repeat most of their header, so what is found in it is remembered.
@lru_cache(maxsize=2**10)
def _pair(line: str) -> tuple[str, str]:
    key, _, value = line.partition(":")
    return key.strip().casefold(), value.strip()


def _fields(header: Sequence[str]) -> _Fields:
    pairs = [_pair(line) for line in header if ":" in line]
    return _Fields(*zip(*pairs, strict=True)) if pairs else _Fields((), ())


@lru_cache(maxsize=2**10)
def _places(keys: tuple[str, ...], pattern: str) -> list[int]:
    return [place for place, key in enumerate(keys) if re.search(pattern, key)]


def _find(fields: _Fields, pattern: str) -> str:
    places = _places(fields.keys, pattern)
    return fields.values[places[0]] if places else ""


@lru_cache(maxsize=2**10)
def _leading_number(text: str) -> float:
    with contextlib.suppress(ValueError, IndexError):
        return machine_number(text.split()[0])
    return np.nan


def _settings(fields: _Fields) -> dict[str, str]:
    """Keys may be translated, but the time's unit is not, and scans and boxcar follow it."""
    facts = {"instrument": _find(fields, r"^spectrometers?( serial number)?$")}
    scans = _find(fields, "^scans to av|^spectra av")
    boxcar = _find(fields, "^boxcar")
    for place in _places(fields.keys, _TIME_KEY)[:1]:
        unit = fields.keys[place].rpartition("(")[2].removesuffix(")")
        value, *following = fields.values[place:]
        milliseconds = _leading_number(value) * _MILLISECONDS[unit]
        facts["integration_ms"] = number_text(round(milliseconds, 6))
        if not scans and len(following) >= 2 and (serial := re.search(r"\((\S+)\)", value)):
            facts["instrument"] = serial[1]
            scans, boxcar = following[:2]
    facts |= {
        "scans": number_text(_leading_number(scans)),
        "boxcar": number_text(_leading_number(boxcar)),
    }
    # Zone names such as MST are ambiguous, so the time is kept as the clock showed it.
    for date in filter(None, map(_JAVA_DATE.fullmatch, fields.values[:3])):
        if date[1] in _MONTHS:
            month = _MONTHS.index(date[1]) // 3 + 1
            facts["time"] = f"{date[4]}-{month:02}-{int(date[2]):02}T{date[3]}"
    return facts


def _numbers(cells: list[str]) -> list[float]:
    return [machine_number(cell) for cell in cells]


def _table(lines: list[str]) -> Floats:
    try:
        return np.loadtxt("\n".join(lines).replace(",", ".").split("\n"), comments=None, ndmin=2)
    except ValueError:  # retyped or pasted numbers, which are ten times slower to read
        return np.array([_numbers(line.split()) for line in lines])


def _require_whole(promised: float, points: int, source: str) -> None:
    """A spliced spectrum may have more points than its header says, but never fewer."""
    if points < promised:
        raise InputError(
            "cut_short",
            "{source} is cut short: it has {points} of its {promised:g} points.",
            source=source,
            points=points,
            promised=promised,
        )


def _require_one_file(fields: _Fields, source: str) -> None:
    if len(_places(fields.keys, _TIME_KEY)) > 1:
        raise InputError(
            "joined_files",
            "{source} is several files joined end to end. Import each by itself.",
            source=source,
        )


def read_header(lines: Sequence[str], source: str) -> Header:
    fields = _fields(lines)
    _require_one_file(fields, source)
    label = _find(fields, "xaxis")
    if "pixel" in label.casefold():
        raise InputError(
            "pixel_axis",
            "The axis of {source} is in pixels. Save it from OceanView in wavelengths.",
            source=source,
        )
    return Header(_settings(fields), label, _leading_number(_find(fields, "pixel")))


def read_ocean(lines: Sequence[str], source: str) -> Dataset:
    marks = [
        n for n, line in enumerate(lines) if MARKER in line and line.lstrip().startswith(MARKER)
    ]
    _require_one_file(_fields(lines), source)
    facts, label, promised = read_header(lines[: marks[0]], source)
    body = [line for line in lines[marks[0] + 1 : [*marks, len(lines)][1]] if line.strip()]
    with parsing(source, "an Ocean text file"):
        if body[0].startswith("\t\t") or (len(body[0].split()) > 10 and ":" in "".join(body[1:2])):
            return _time_series(body, facts, label, source)
        letters = body.pop(0).split() if body[0].split()[0] == "W" else []
        table = _table(body)
        if not letters and table.shape[1] != 2:
            raise ValueError("expected two columns")
        _require_whole(promised, len(table), source)
        # In a Jaz file the second column is the dark.
        column = letters.index("P" if "P" in letters else "S") if letters else 1
        return spectra_dataset(source, table[:, 0], table[:, column], label, facts=[facts])


def _time_series(body: list[str], facts: dict[str, str], label: str, source: str) -> Dataset:
    axis = _numbers(body[0].split())
    rows = [line.rstrip().split("\t") for line in body[1:]]
    moments = [datetime.fromtimestamp(int(row[1]) / 1000, UTC).isoformat() for row in rows]
    spectra = [_numbers(row[2:]) for row in rows]
    return spectra_dataset(
        source, axis, spectra, label, facts=[facts | {"time": t} for t in moments]
    )


def pasted_columns(rows: list[list[str]]) -> list[int]:
    """Return the columns of a sheet in which an Ocean file was pasted, header and all."""
    marked = (
        c for row in rows[:HEADER_LINES] for c, cell in enumerate(row) if cell.startswith(MARKER)
    )
    return sorted(set(marked))


def read_pasted(rows: list[list[str]], source: str) -> Dataset:
    parts, names, starts = [], [], pasted_columns(rows)
    for start, stop in zip(starts, [*starts[1:], max(map(len, rows))], strict=True):
        lines = []
        for cells in (row[start:stop] for row in rows if any(row[start:stop])):
            is_data = plain_number(cells[0]) or cells[0] == "W"
            lines.append(
                "\t".join(cells if len(starts) == 1 else cells[:2]) if is_data else " ".join(cells)
            )
        title = re.fullmatch(r"Data from (.+) Node", lines[0].strip())
        parts.append(read_ocean(lines, source))
        names.append(PurePath(title[1]).stem if title else f"{PurePath(source).stem} {len(parts)}")
    if not all(same_axis(part.axis, parts[0].axis) for part in parts):
        raise InputError(
            "pasted_axes", "The spectra pasted into {source} are on different axes.", source=source
        )
    spectra = np.concatenate([part.values for part in parts])
    facts = [{name: cells[0] for name, cells in part.extra.items()} for part in parts]
    return spectra_dataset(source, parts[0].axis, spectra, "nm", facts=facts, names=names)
