"""OceanView, SpectraSuite, OOIBase32 and Jaz text: `key: value` lines, a marker, then numbers."""

import contextlib
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import PurePath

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
_TIME_KEY = re.compile(rf"\(({'|'.join(_MILLISECONDS)})\)$")
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_JAVA_DATE = re.compile(r"\w{3} (\w{3}) +(\d+) (\d\d:\d\d:\d\d)(?: \S+)? (\d{4})")


def _pairs(header: Sequence[str]) -> list[tuple[str, str]]:
    split = (line.partition(":") for line in header if ":" in line)
    return [(key.strip().casefold(), value.strip()) for key, _, value in split]


def _find(pairs: list[tuple[str, str]], pattern: str) -> str:
    return next((value for key, value in pairs if re.search(pattern, key)), "")


def _leading_number(text: str) -> float:
    with contextlib.suppress(ValueError, IndexError):
        return machine_number(text.split()[0])
    return np.nan


def _settings(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Keys may be translated, but the time's unit is not, and scans and boxcar follow it."""
    facts = {"instrument": _find(pairs, r"^spectrometers?( serial number)?$")}
    scans = _find(pairs, "^scans to av|^spectra av")
    boxcar = _find(pairs, "^boxcar")
    for place, (key, value) in enumerate(pairs):
        if unit := _TIME_KEY.search(key):
            milliseconds = _leading_number(value) * _MILLISECONDS[unit[1]]
            facts["integration_ms"] = number_text(round(milliseconds, 6))
            if (serial := re.search(r"\((\S+)\)", value)) and not scans and len(pairs) > place + 2:
                facts["instrument"] = serial[1]
                scans = pairs[place + 1][1]
                boxcar = pairs[place + 2][1]
            break
    facts |= {
        "scans": number_text(_leading_number(scans)),
        "boxcar": number_text(_leading_number(boxcar)),
    }
    # Zone names such as MST are ambiguous, so the time is kept as the clock showed it.
    for date in filter(None, (_JAVA_DATE.fullmatch(value) for _, value in pairs[:3])):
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


def _require_whole(pairs: list[tuple[str, str]], points: int, source: str) -> None:
    """A spliced spectrum may have more points than its header says, but never fewer."""
    if points < (promised := _leading_number(_find(pairs, "pixel"))):
        raise InputError(
            "cut_short",
            "{source} is cut short: it has {points} of its {promised:g} points.",
            source=source,
            points=points,
            promised=promised,
        )


def read_ocean(lines: Sequence[str], source: str) -> Dataset:
    marks = [
        n for n, line in enumerate(lines) if MARKER in line and line.lstrip().startswith(MARKER)
    ]
    if sum(bool(_TIME_KEY.search(key)) for key, _ in _pairs(lines)) > 1:
        raise InputError(
            "joined_files",
            "{source} is several files joined end to end. Import each by itself.",
            source=source,
        )
    pairs = _pairs(lines[: marks[0]])
    body = [line for line in lines[marks[0] + 1 : [*marks, len(lines)][1]] if line.strip()]
    facts, label = _settings(pairs), _find(pairs, "xaxis")
    if "pixel" in label.casefold():
        raise InputError(
            "pixel_axis",
            "The axis of {source} is in pixels. Save it from OceanView in wavelengths.",
            source=source,
        )
    with parsing(source, "an Ocean text file"):
        if body[0].startswith("\t\t") or (len(body[0].split()) > 10 and ":" in "".join(body[1:2])):
            return _time_series(body, facts, label, source)
        letters = body.pop(0).split() if body[0].split()[0] == "W" else []
        table = _table(body)
        if not letters and table.shape[1] != 2:
            raise ValueError("expected two columns")
        _require_whole(pairs, len(table), source)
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
