"""Tables out, as Excel workbooks."""

import io
import math
import tempfile

from nirapp.formats.writing import Output
from nirapp.messages import InputError
from nirapp.records.cells import number_text
from nirapp.records.files import unwritable

MAX_EXCEL_COLUMNS, MAX_EXCEL_ROWS = 16_384, 1_048_576


def _is_number(cell: str) -> bool:
    """Only what would come back as the same text, so that a lot called 007 stays one."""
    try:
        return math.isfinite(float(cell)) and number_text(float(f"{float(cell):.15g}")) == cell
    except ValueError:
        return False


def xlsx_bytes(output: Output) -> bytes:
    """Its rows pass through a temporary file, so a full disk is a `DiskError` here too."""
    from xlsxwriter.exceptions import FileCreateError

    try:
        return _workbook(output)
    except FileCreateError as error:
        raise unwritable(tempfile.gettempdir(), error.args[0]) from error
    except OSError as error:
        raise unwritable(tempfile.gettempdir(), error) from error


def _workbook(output: Output) -> bytes:
    import xlsxwriter

    rows = list(zip(*output.columns.values(), strict=True))
    if len(output.headings) > MAX_EXCEL_COLUMNS or len(rows) >= MAX_EXCEL_ROWS:
        raise InputError(
            "too_large_for_excel", "This table is too large for Excel. Save it as CSV."
        )
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("nirapp")
        bold = workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, len(output.columns) - 1, 16)
        for column, heading in enumerate(output.headings):
            sheet.write_string(0, column, heading, bold)
        for number, cells in enumerate(rows, start=1):
            for column, cell in enumerate(cells):
                if column and _is_number(cell):
                    sheet.write_number(number, column, float(cell))
                elif cell:
                    sheet.write_string(number, column, cell)  # never taken for a formula
            spectrum = output.spectra[number - 1].tolist() if output.axis.size else []
            for column, value in enumerate(spectrum, start=len(cells)):
                if not math.isnan(value):
                    sheet.write_number(number, column, value)
    return buffer.getvalue()
