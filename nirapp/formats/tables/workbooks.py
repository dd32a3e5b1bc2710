"""Spreadsheets (xlsx, xls, ods) to rows of cells."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any
from xml.etree import ElementTree

from nirapp.formats.axis import MIN_COUNTERS
from nirapp.formats.limits import require_size
from nirapp.formats.tables.delimited import Grid
from nirapp.formats.tables.sheet_extent import (
    column_number,
    require_modest_ods,
    require_modest_xls,
    require_modest_xlsx,
)
from nirapp.messages import InputError, short_list
from nirapp.records.cells import number_text

_FORMULA = re.compile(
    rb'<(?:\w+:)?c r="(\w+)"([^>]*)><(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</(?:\w+:)?f>)'
    rb"(?:<(?:\w+:)?v>([^<]*))?"
)
_VALUE = re.compile(
    rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"([^>/]*)>(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>)?)?'
    rb"<(?:\w+:)?v>([^<]+)"
)
_STYLE, _IS_TEXT = re.compile(rb' s="(\d+)"'), re.compile(rb' t="[^n]')
_BUILT_IN_PERCENT = ("9", "10")


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return number_text(cell)
    if isinstance(cell, bool):
        return str(cell).lower()
    return cell.isoformat() if isinstance(cell, date | datetime) else str(cell)


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the XML member of each sheet of an xlsx file."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links
    }
    return {
        sheet.get("name", ""): targets[
            next(v for k, v in sheet.attrib.items() if k.endswith("}id"))
        ]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    }


def _percent_styles(archive: zipfile.ZipFile) -> set[bytes]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = set(_BUILT_IN_PERCENT)
    for own in styles.iterfind("{*}numFmts/{*}numFmt"):
        if "%" in re.sub(
            r'"[^"]*"|\\.', "", own.get("formatCode", "")
        ):  # a quoted one is only text
            formats.add(own.get("numFmtId", ""))
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number for number, style in cell_styles if style.get("numFmtId") in formats}


def _as_shown(xml: bytes, percent_styles: set[bytes]) -> dict[tuple[int, int], str]:
    """Return the errors and percentages by row and column. The library shows neither."""
    if not percent_styles and b' t="e"' not in xml:
        return {}
    errors, percentages = {}, {}
    for letters, row, attributes, value in _VALUE.findall(xml):
        place, style = (int(row) - 1, column_number(letters) - 1), _STYLE.search(attributes)
        if b't="e"' in attributes:
            errors[place] = value.decode()
        elif style and style[1] in percent_styles and not _IS_TEXT.search(attributes):
            percentages[place] = f"{100 * float(value):.14g}%"
    in_row = Counter(row for row, _ in percentages)  # a spectrum keeps its stored scale
    return errors | {at: text for at, text in percentages.items() if in_row[at[0]] < MIN_COUNTERS}


def _uncomputed(xml: bytes, never_computed: bool) -> list[str]:
    """Programs that write formulas without computing them store nothing, or a nought."""
    if b"<f" not in xml and b":f>" not in xml:
        return []
    return [
        cell.decode()
        for cell, attributes, value in _FORMULA.findall(xml)
        if (not value and b'"str"' not in attributes) or (never_computed and value == b"0")
    ]


def _no_results(cells: list[str], source: str) -> InputError:
    return InputError(
        "uncomputed",
        "In {source}, the formulas in {cells} have no saved result. Open the file in a "
        "spreadsheet program and save it again.",
        source=source,
        cells=short_list(cells),
    )


def _grid(content: Any, shown: dict[tuple[int, int], str], source: str) -> Grid:
    require_size(source, content.height, content.width)
    rows = [list(map(_cell_text, row)) for row in content.to_python()]
    top, left = content.start or (0, 0)
    for (row_number, column), text in shown.items():
        rows[row_number - top][column - left] = text
    for (first_row, column), (last_row, last_column) in content.merged_cell_ranges or ():
        # A cell merged down a fruit's rows holds for each of them.
        if column == last_column and first_row >= top and 0 <= column - left < content.width:
            for row in rows[first_row - top + 1 : last_row - top + 1]:
                row[column - left] = rows[first_row - top][column - left]
    filled = [number for number, row in enumerate(rows) if any(map(str.strip, row))]
    return Grid([rows[n] for n in filled], [top + 1 + n for n in filled], source)


def read_sheets(
    data: bytes, archive: zipfile.ZipFile | None, source: str
) -> Iterator[tuple[str, Grid | InputError]]:
    """Yield each visible sheet that holds anything, or what is wrong with it."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    parts = _sheet_parts(archive) if archive else {}
    never_computed = bool(
        archive and parts and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    )
    percent_styles = _percent_styles(archive) if archive else set()
    if not archive:
        require_modest_xls(data, source)
    elif "content.xml" in archive.namelist():
        require_modest_ods(archive.read("content.xml"), source)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible or sheet.typ != SheetTypeEnum.WorkSheet:
                continue
            xml = archive.read(parts[sheet.name]) if archive and parts else b""
            require_modest_xlsx(xml, source)
            if cells := _uncomputed(xml, never_computed):  # another sheet may be the wanted one
                yield sheet.name, _no_results(cells, source)
                continue
            content = workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
            grid = _grid(content, _as_shown(xml, percent_styles), source)
            if grid.rows:
                yield sheet.name, grid
