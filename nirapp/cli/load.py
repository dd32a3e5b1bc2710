"""Commands that bring data in and out."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from nirapp.cli.options import (
    QUANTITIES,
    Command,
    actor,
    add_operator,
    add_reading,
    add_sheet,
    read_options,
)
from nirapp.cli.terminal import deliver, progress_line, say

_ABOUT_CALIBRATIONS = """DATA may be a calibration. It is then written as
  .onnx  the model, for other programs
  .h5    a copy without the lab's spectra and reference values
  .csv   its sensitivity at each wavelength"""


def _import_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("session", type=Path, metavar="SESSION.h5")
    add("files", type=Path, nargs="*", metavar="FILE", help="spectra: files or folders")
    add_sheet(parser)
    add("--method", default="", help="how the sheet's values were determined")
    add("--basis", default="", help="such as: whole fruit, wet basis")
    add("--lot", default="", help="of the imported spectra")
    add_operator(parser)
    add_reading(parser)


def _import(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.load.importing import import_into, of_lot, read_spectra
    from nirapp.tasks.load.sheets import determined_by, read_sheet

    reading, spectra, sheet = read_options(options), None, None
    skip = [options.session]
    if options.references:
        sheet = determined_by(
            read_sheet(options.references, reading), options.method, options.basis
        )
        skip.append(options.references)
    if options.files:
        with progress_line("Reading") as progress:
            spectra = read_spectra(options.files, reading, skip, progress)
        spectra = of_lot(spectra.where(options.where), options.lot)
    say(*import_into(Lab(), actor(options), options.session, spectra, sheet).notes)


def _merge_options(parser: ArgumentParser) -> None:
    parser.add_argument("sessions", type=Path, nargs="+", metavar="SESSION.h5")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="NEW.h5")
    add_operator(parser)


def _merge(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.load.merging import merge_files

    say(*merge_files(Lab(), actor(options), options.sessions, options.output))


def _export_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=".csv, .xlsx or .jdx")
    parser.epilog = _ABOUT_CALIBRATIONS
    parser.add_argument("--quantity", choices=QUANTITIES, help="convert the spectra to this")
    add_reading(parser)


def _export_calibration(options: Namespace) -> None:
    from nirapp.records.calibration import Calibration
    from nirapp.tasks.calibrate.handing_on import hand_on, sensitivity_table

    calibration = Calibration.load(options.data)
    if options.output:
        say(*hand_on(calibration, options.output))
    else:
        deliver(sensitivity_table(calibration), None)


def _export(options: Namespace) -> None:
    from nirapp.tasks.load.exporting import exported, is_calibration

    if is_calibration(options.data):
        _export_calibration(options)
        return
    dataset = exported(options.data, read_options(options), options.where, options.quantity)
    say(*dataset.notes)
    deliver(dataset, options.output)


COMMANDS = (
    Command("import", "add spectra or reference values to a session", _import_options, _import),
    Command("merge", "join sessions into a new one", _merge_options, _merge),
    Command("export", "write data as a table, or hand a calibration on", _export_options, _export),
)
