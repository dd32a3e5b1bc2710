"""Spreadsheets (xlsx, xls, ods) to rows of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any
from xml.etree import ElementTree

from nirapp.formats.limits import require_size
from nirapp.formats.tables.delimited import Grid
from nirapp.messages import InputError, short_list
from nirapp.records.cells import number_text

_FORMULA = re.compile(
    rb'<(?:\w+:)?c r="(\w+)"([^>]*)><(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</(?:\w+:)?f>)'
    rb"(?:<(?:\w+:)?v>([^<]*))?"
)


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


def _require_modest(xml: bytes, source: str) -> None:
    """The library fills the whole rectangle up to the farthest cell, however few there are."""
    cells = re.findall(rb' r="([A-Z]{1,3})(\d+)"[^>/]*>', xml) if len(xml) < 20_000_000 else []
    corner = re.findall(rb'dimension ref="(?:\w+:)?([A-Z]{1,3})(\d+)"', xml[:2000])
    if found := cells or corner:
        letters = max((letters for letters, _ in found), key=lambda text: (len(text), text))
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        require_size(source, max(int(row) for _, row in found), columns)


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


def _grid(content: Any, source: str) -> Grid:
    require_size(source, content.height, content.width)
    rows = [list(map(_cell_text, row)) for row in content.to_python()]
    top, left = content.start or (0, 0)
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
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible or sheet.typ != SheetTypeEnum.WorkSheet:
                continue
            xml = archive.read(parts[sheet.name]) if archive and parts else b""
            _require_modest(xml, source)
            if cells := _uncomputed(xml, never_computed):  # another sheet may be the wanted one
                yield sheet.name, _no_results(cells, source)
                continue
            grid = _grid(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True), source)
            if grid.rows:
                yield sheet.name, grid
