"""A table of cells as a dataset: ids, spectra, and the other columns."""

import contextlib
import math
import re
from collections import Counter
from dataclasses import replace
from itertools import chain, groupby, islice
from operator import itemgetter

import numpy as np

from chemometrics.arrays import Floats, Texts
from nirapp.formats import axis as axes
from nirapp.formats.columns import is_label_heading
from nirapp.formats.numbers import COMMA, POINT, decimal_mark, is_ambiguous, is_number, plain_number
from nirapp.formats.tables.cells import Layout, clean, id_rank
from nirapp.formats.tables.channels import one_spectrum
from nirapp.formats.tables.delimited import Grid
from nirapp.formats.tables.layout import find_layout
from nirapp.formats.tables.odd_columns import stray_headings, strays_note, with_duplicates_averaged
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.cells import MISSING, folded, texts
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import QUANTITY_HEADINGS, STATED, Quantity
from nirapp.records.request import ReadOptions

SUMMARY_ROWS = frozenset({
    "total", "totals", "sum", "mean", "average", "avg", "median", "min", "max", "std", "stdev",
    "sd", "cv", "标准差", "合计", "总计", "平均", "平均值", "summe",
})  # fmt: skip
EVIDENCE_CELLS = 100_000


def _spectra(layout: Layout, positions: list[int], mark: str | None) -> Floats:
    pick = itemgetter(*positions)
    spectra = np.empty((len(layout.rows), len(positions)))
    for number, row in enumerate(layout.rows):
        with contextlib.suppress(ValueError):
            if mark != COMMA:
                spectra[number] = pick(row)
                continue
            joined = "\0".join(pick(row))
            if "." not in joined:
                spectra[number] = joined.replace(",", ".").split("\0")
                continue
        spectra[number] = [_spectral_value(layout, number, column, mark) for column in positions]
    spectra[np.isinf(spectra)] = np.nan
    return spectra


def _spectral_value(layout: Layout, row: int, column: int, mark: str | None) -> float:
    cell = layout.rows[row][column].strip()
    if cell.casefold() in MISSING or cell.casefold().lstrip("+-") in ("inf", "infinity"):
        return math.nan
    number = plain_number(cell, mark)
    if number:
        return float(number.removesuffix("%"))
    place = {"source": layout.source, "line": layout.line_of(row, column), "cell": cell[:60]}
    if is_ambiguous(cell):
        raise Question(
            "decimal",
            "In line {line} of {source}, the comma in '{cell}' could mark decimals or thousands, "
            "so the decimal mark may be a point or a comma.",
            choices=(POINT, COMMA),
            **place,
        )
    raise InputError(
        "text_in_spectrum",
        "Line {line} of {source} has '{cell}' at wavelength {heading}, which is not a number.",
        heading=layout.headings[column],
        **place,
    )


def _with_plain_numbers(cells: list[str], table_mark: str | None) -> Texts:
    """Rewrite a column of numbers with decimal points. Leave a column of words as it is."""
    distinct = [cell for cell in dict.fromkeys(cells) if cell]
    joined = "".join(distinct)
    if table_mark != COMMA and joined.isascii() and not any(mark in joined for mark in ", '"):
        return texts(cells)  # nothing to rewrite
    if 2 * sum(plain_number(cell) is not None for cell in distinct[:200]) < len(distinct[:200]):
        return texts(cells)
    mark = decimal_mark(distinct) or table_mark
    if mark == COMMA and all("," not in cell and is_ambiguous(cell) for cell in distinct):
        return texts(cells)  # 26.001 and 26.002 are likelier labels than thousands
    plain = {cell: plain_number(cell, mark if "," in cell else mark or POINT) for cell in distinct}
    return texts(plain.get(cell) or cell for cell in cells)


def _is_constant(cells: list[str]) -> bool:
    return len(cells) > 2 and len(set(cells)) == 1


def _are_measurements(cells: list[str]) -> bool:
    """Numbers that serve as ids are whole, and are repeated in runs or equally often."""
    counts = Counter(filter(None, cells))
    if not all(map(is_number, counts)):
        return False
    if not all(re.fullmatch(r"\d+([.,]0+)?", cell) for cell in counts):
        return True
    runs = sum(1 for cell, _ in groupby(cells) if cell)
    return runs > len(counts) and len(set(counts.values())) > 1


def _id_position(layout: Layout, others: dict[int, list[str]]) -> int | None:
    ranks = {p: rank for p in others if (rank := id_rank(layout.headings[p])) is not None}
    if ranks:
        # Of two id columns, one that names the kind of sample on every row is not the id.
        return min(ranks, key=lambda position: (_is_constant(others[position]), ranks[position]))
    if 0 not in others:
        return None
    heading, cells = layout.headings[0], others[0]
    if (layout.turned and not layout.is_bare) or axes.names_axis(heading):
        return 0
    if not heading:
        return None if _are_measurements(cells) else 0
    are_words = not any(map(plain_number, cells))
    are_numbered = heading.casefold().endswith("id") and all(cell.isdigit() for cell in cells)
    return 0 if len(set(cells)) == len(cells) > 1 and (are_words or are_numbered) else None


def is_summary(headings: list[str], row: list[str]) -> bool:
    """A last row whose operator is Max has an id too. A row of maxima has none."""
    if folded(clean(row[0]).rstrip(":：")) not in SUMMARY_ROWS:
        return False
    ids = [row[p] for p in range(1, min(len(row), 30)) if id_rank(headings[p]) is not None]
    return not any(map(str.strip, ids)) and (bool(ids) or not is_label_heading(headings[0]))


def _without_summary(layout: Layout) -> Layout:
    count = len(layout.rows)
    while count > 1 and is_summary(layout.headings, layout.rows[count - 1]):
        count -= 1
    if count == len(layout.rows):
        return layout
    labels = short_list(clean(row[0]) for row in layout.rows[count:])
    note = Message("summary_rows", "Summary rows were left out: {rows}.", rows=labels)
    return replace(layout, rows=layout.rows[:count], notes=(*layout.notes, note))


def _without_second_axis(layout: Layout, found: dict[int, float]) -> Layout:
    """Some exports give the axis twice, as wavenumbers and as wavelengths."""
    second = np.array([axes.heading_value(layout.rows[0][p]) or 0 for p in islice(found, 20)])
    if len(layout.rows) < 2 or not np.allclose(second * list(found.values())[:20], 1e7, rtol=0.01):
        return layout
    lines = layout.lines if layout.turned else layout.lines[1:]
    return replace(layout, rows=layout.rows[1:], lines=lines).passing_over(layout.rows[:1])


def _quantity(columns: dict[str, Texts], source: str) -> Quantity:
    named = (
        name for wanted in QUANTITY_HEADINGS[::-1] for name in columns if folded(name) == wanted
    )
    heading = next(named, "")
    stated: set[str] = {cell.casefold() for cell in set(columns.get(heading, ()))}
    if not stated & {*STATED, Quantity.UNSTATED}:
        return Quantity.UNSTATED  # no such column, or one about something else
    if len(stated) > 1:
        raise InputError(
            "mixed_quantities",
            "The rows of {source} differ in quantity ({quantities}). Save each kind by itself.",
            source=source,
            quantities=short_list(sorted(stated)),
        )
    del columns[heading]
    return Quantity(stated.pop())


def _named_columns(
    layout: Layout, others: dict[int, list[str]], mark: str | None
) -> tuple[dict[str, Texts], list[Message]]:
    plain = {
        p: texts(cells)
        if is_label_heading(layout.headings[p])
        else _with_plain_numbers(cells, mark)
        for p, cells in others.items()
    }
    names, columns, notes = with_duplicates_averaged(layout, plain)
    repeated = [name for name, count in Counter(names.values()).items() if count > 1]
    if repeated:
        raise InputError(
            "repeated_heading",
            "{source} has more than one column headed '{name}'.",
            source=layout.source,
            name=repeated[0],
        )
    for position, cells in plain.items():
        if mark is None and not is_label_heading(layout.headings[position]):
            notes += _ambiguous_commas(cells, names[position], layout.source)
    return {names[p]: cells for p, cells in columns.items()}, notes


def _ambiguous_commas(cells: Texts, heading: str, source: str) -> list[Message]:
    doubtful = [
        cell for cell in dict.fromkeys(cells.tolist()) if "," in cell and is_ambiguous(cell)
    ]
    note = Message(
        "ambiguous_commas",
        "In {source}, the commas of {heading} could mark decimals or thousands, so these were kept "
        "as text: {cells}.",
        see="--decimal",
        source=source,
        heading=heading,
        cells=short_list(f"'{cell}'" for cell in doubtful),
    )
    return [note] if doubtful else []


def _cleaned(cells: list[str]) -> list[str]:
    joined = f"|{'|'.join(cells)}|"
    if (
        joined.isascii()
        and joined.isprintable()
        and not any(s in joined for s in ("| ", " |", "|'"))
    ):
        return cells
    changed = {cell: tidy for cell in set(cells) if (tidy := clean(cell)) != cell}
    return [changed.get(cell, cell) for cell in cells] if changed else cells


def describe_samples(
    layout: Layout, others: dict[int, list[str]], count: int, mark: str | None
) -> Dataset:
    """Return a dataset without spectra, from the columns that are not wavelengths."""
    others = {p: _cleaned(cells) for p, cells in others.items()}
    others = {p: cells for p, cells in others.items() if layout.headings[p] or any(cells)}
    id_position = _id_position(layout, others)
    ids = [""] * count if id_position is None else others.pop(id_position)
    prefix = "" if id_position is None else "row "
    columns, notes = _named_columns(layout, others, mark)
    return Dataset.without_spectra(
        samples=texts(cell or f"{prefix}{number}" for number, cell in enumerate(ids, start=1)),
        extra=columns,
        quantity=_quantity(columns, layout.source),
        source=layout.source,
        has_ids=id_position is not None,
        notes=(*layout.notes, *notes),
    )


def read_table(grid: Grid, options: ReadOptions) -> Dataset:
    """The dataset has no variables if no heading is a wavelength, as in a reference sheet."""
    layout = _without_summary(find_layout(grid, options.samples_in))
    corner = layout.headings[0] if axes.names_axis(layout.headings[0]) else ""
    found, are_counters = axes.find_axis(layout.headings, corner)
    if layout.is_bare and not found:  # too few to be told from other numbers
        found, are_counters = {p: float(h) for p, h in enumerate(layout.headings) if h}, True
    if len(found) < 2:
        found = {}
    else:
        layout = _without_second_axis(layout, found)
    if strays := stray_headings(layout, found):
        found = {position: value for position, value in found.items() if position not in strays}
        layout = replace(layout, notes=(*layout.notes, strays_note(layout, strays)))
    others = {
        position: [row[position] for row in layout.rows]
        for position in range(len(layout.headings))
        if position not in found
    }
    spectral = (row[position] for row in layout.rows for position in found)
    mark = options.decimal or decimal_mark(islice(spectral, EVIDENCE_CELLS))
    mark = mark or decimal_mark(chain(*others.values())) or _customary_mark(grid, layout)
    axis = np.array(list(found.values()))
    unit = axes.INDEX if are_counters else axes.NM
    if found and not are_counters:
        label = f"{corner} {layout.headings[next(iter(found))]}"
        unit = axes.axis_unit(axis, corner or label, grid.source, options.axis_unit)
        _require_one_axis(layout)
    dataset = describe_samples(layout, others, len(layout.rows), mark)
    if found:
        dataset = replace(
            dataset, values=_spectra(layout, list(found), mark), axis=axis, axis_unit=unit
        )
    if found and (blank := [s for s in dataset.samples if s.startswith("row ")]):
        note = Message(
            "blank_ids",
            "Rows without an id were kept as samples of their own: {rows}.",
            rows=short_list(blank),
        )
        dataset = dataset.noting(note)
    if found and layout.turned and not are_counters:
        dataset = one_spectrum(dataset, has_headings=not layout.is_bare)
    return axes.in_rising_nm(dataset)


def _customary_mark(grid: Grid, layout: Layout) -> str | None:
    """Semicolons separate cells where commas mark decimals."""
    has_commas = any("," in cell for row in layout.rows[:50] for cell in row if is_ambiguous(cell))
    return COMMA if grid.separator == ";" and has_commas else None


def _require_one_axis(layout: Layout) -> None:
    first = layout.headings[0]
    if id_rank(first) is not None and (
        again := [n for n, row in enumerate(layout.rows) if row[0] == first]
    ):
        raise InputError(
            "second_heading",
            "Line {line} of {source} is a second heading with other wavelengths. Save each table "
            "by itself.",
            line=layout.line_of(again[0], 0),
            source=layout.source,
        )
