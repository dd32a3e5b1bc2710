"""Any file of samples that is not one of ours, recognised by its content.

Each reader is imported when it is needed, so that a plain table costs no more than it must.
"""

from pathlib import Path

from nirapp.formats.limits import checked_size, require_size
from nirapp.formats.tables.delimited import Grid, find_separator, read_grid
from nirapp.formats.tables.layout import no_rows
from nirapp.formats.tables.samples import read_table
from nirapp.formats.text import decode, split_lines
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.dataset import Dataset
from nirapp.records.files import read_start, reading
from nirapp.records.request import ReadOptions

LONG_BYTES = 4_000_000  # below this, loading pandas takes longer than it saves
BLOCK_BYTES = 2**20
_MATLAB, _CONTAINERS = b"MATLAB ", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # zip, or Excel 97


def _read_grid(grid: Grid, options: ReadOptions) -> Dataset:
    if any(cell.startswith(">>>>>") for row in grid.rows[:100] for cell in row):
        from nirapp.formats.instruments.ocean_text import read_pasted

        return read_pasted(grid.rows, grid.source)
    return read_table(grid, options)


def _read_text(text: str, source: str, options: ReadOptions) -> Dataset:
    lines, start = split_lines(text, source), text[:20_000]
    if "##" in start:
        from nirapp.formats.jcamp.reading import is_jcamp, read_jcamp

        if is_jcamp(lines):
            return read_jcamp(lines, source, options.sheet)
    # Saved again from a spreadsheet, the marker's line gains separators.
    marked = [line.strip() for line in lines[:100] if line.lstrip().startswith(">>>>>")]
    if marked and marked[0].count(">>>>>") == 1 and not marked[0].endswith((",", ";")):
        from nirapp.formats.instruments.ocean_text import read_ocean

        return read_ocean(lines, source)
    return _read_grid(read_grid(lines, source), options)


def _choose_sheet(
    sheets: dict[str, Grid | InputError], source: str, options: ReadOptions, spectra: bool
) -> Dataset:
    """Without a name, take the only sheet of the wanted kind: spectra, or reference values."""
    named = {
        name: sheet for name, sheet in sheets.items() if name.casefold() == options.sheet.casefold()
    }
    if options.sheet and not named and len(sheets) > 1:
        raise InputError(
            "no_sheet",
            "{source} has no sheet '{sheet}'. Its sheets: {sheets}.",
            source=source,
            sheet=options.sheet,
            sheets=short_list(sheets),
        )
    outcomes: dict[str, Dataset | InputError] = {}
    for name, sheet in (named or sheets).items():
        try:
            outcomes[name] = _read_grid(sheet, options) if isinstance(sheet, Grid) else sheet
        except InputError as error:
            outcomes[name] = error

    def rank(outcome: Dataset | InputError) -> int:
        if isinstance(outcome, InputError):
            return 0 if outcome.code == "empty_table" else 2
        is_sheet = outcome.has_ids and not outcome.axis.size
        return 2 if (outcome.axis.size if spectra else is_sheet) else 1

    if not outcomes:
        raise no_rows(source)
    top = max(map(rank, outcomes.values()))
    best = [name for name, outcome in outcomes.items() if rank(outcome) == top]
    if len(best) > 1:
        raise Question(
            "sheet", "{source} has several sheets that could be meant.", choices=best, source=source
        )
    if isinstance(outcome := outcomes[best[0]], InputError):
        raise outcome
    if others := [name for name in sheets if name != best[0] and not named]:
        note = Message(
            "other_sheets",
            "The sheet {name} of {source} was read. Passed over: {others}.",
            see="--sheet",
            source=source,
            name=best[0],
            others=short_list(others),
        )
        return outcome.noting(note)
    return outcome


def _read_container(data: bytes, source: str, options: ReadOptions, spectra: bool) -> Dataset:
    from nirapp.formats import archives
    from nirapp.formats.instruments import procspec
    from nirapp.formats.spectra import parsing
    from nirapp.formats.tables import workbooks

    with parsing(source, "a workbook or ProcSpec file"):
        archive = archives.open_zip(data, source) if data.startswith(b"PK") else None
        if archive and (member := procspec.spectrum_member(archive)):
            return procspec.read_procspec(archive.read(member), source)
        sheets = dict(workbooks.read_sheets(data, archive, source))
    return _choose_sheet(sheets, source, options, spectra)


def _require_modest_text(path: Path) -> None:
    """Count the lines in passing, so that a table past the limits costs no memory."""
    lines = read_start(path, BLOCK_BYTES).decode("latin-1").replace("\0", "").splitlines()
    separator = find_separator(lines[:100])
    widths = sorted(len(line.split(separator.strip() or None)) for line in lines[:100])
    with reading(path), path.open("rb") as file:
        end = b"\n" if b"\n" in file.read(BLOCK_BYTES) else b"\r"
        file.seek(0)
        count = sum(block.count(end) for block in iter(lambda: file.read(BLOCK_BYTES), b""))
    require_size(path.name, count, widths[len(widths) // 2])


def _read_binary(data: bytes, path: Path) -> Dataset:
    from nirapp.formats.instruments import asd, vendors

    if data.startswith(vendors.OPUS_SIGNATURE):
        return vendors.read_opus(path, data)
    if asd.is_asd(data):
        return asd.read_asd(data, path.name)
    vendors.refuse_by_name(data, path)
    if vendors.is_spc(data):
        return vendors.read_spc(data, path.name)
    raise InputError(
        "unknown_binary", "{source} is not a kind of file that nirapp reads.", source=path.name
    )


def read_file(path: Path, options: ReadOptions, *, spectra: bool = True) -> Dataset:
    """Return the file's samples, with all their other columns still as text in `extra`.

    `spectra` says which kind of sheet to prefer in a workbook that has both.
    """
    if checked_size(path) > LONG_BYTES:
        start = read_start(path, 256)
        if b"\0\0\0" not in start and not start.startswith((_MATLAB, *_CONTAINERS)):
            _require_modest_text(path)
        if b"\0" not in start:
            from nirapp.formats.tables.long_tables import read_long_table

            if dataset := read_long_table(path, options):
                return dataset
    with reading(path):
        data = path.read_bytes()
    if data.startswith(_CONTAINERS):
        return _read_container(data, path.name, options, spectra)
    if data.startswith(_MATLAB) and b"MAT-file" in data[:30]:
        from nirapp.formats.matlab import read_matlab

        return read_matlab(data, path.name, options)
    if b"\0\0\0" in data[:256]:
        return _read_binary(data, path)
    text, notes = decode(data, path.name, options.encoding)
    dataset = _read_text(text, path.name, options)
    return dataset.noting(*notes) if notes else dataset
