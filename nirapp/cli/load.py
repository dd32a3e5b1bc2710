"""Commands that put data into sessions."""

from argparse import Namespace
from dataclasses import replace
from itertools import product

from nirapp.cli.terminal import progress_line, read_options, remember, say
from nirapp.formats.writing import csv_line
from nirapp.messages import InputError
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import texts
from nirapp.records.files import is_hdf5
from nirapp.records.journal import SessionWriter, create_session, read_session
from nirapp.records.properties import properties
from nirapp.records.rows import login_name
from nirapp.tasks.control_chart import watch
from nirapp.tasks.load import load_all
from nirapp.tasks.load.folders import expand
from nirapp.tasks.load.importing import import_into
from nirapp.tasks.load.sheets import read_references
from nirapp.tasks.review.browse import Review
from nirapp.tasks.review.corrections import merge, merge_notes


def import_command(options: Namespace) -> None:
    reading, rows, sheet = read_options(options), None, None
    if not (options.files or options.references):
        raise InputError("nothing_to_import", "Give files of spectra, or --references SHEET.")
    if sessions := [path for path in expand(options.files, [options.session]) if is_hdf5(path)]:
        raise InputError(
            "import_session",
            "{path} is a session: use nirapp merge, which keeps all of it.",
            path=sessions[0],
        )
    if options.references:
        sheet = read_references(options.references, reading)
        for name, fact in product(properties(sheet), ("method", "basis")):
            if getattr(options, fact):
                sheet.columns[f"{name}_{fact}"] = texts([getattr(options, fact)] * len(sheet))
    if options.files:
        with progress_line("Reading") as progress:
            skip = [options.session, *filter(None, [options.references])]
            rows = load_all(options.files, reading, skip=skip, progress=progress).where(
                options.where
            )
        if not rows.axis.size:
            raise rows.no_spectra()
        if options.lot:
            lots = {rows.find("lot") or "lot": texts([options.lot] * len(rows))}
            rows = replace(rows, columns=rows.columns | lots)
    axis = (rows.axis, rows.axis_unit) if rows else ()
    with SessionWriter(options.session, *axis) as writer:
        say(*writer.rewrite(lambda session: import_into(session, rows, sheet, login_name())))
        if sheet:
            remember(lambda library: watch(library, writer.snapshot()))


def merge_command(options: Namespace) -> None:
    sessions = [(path.name, read_session(path)) for path in options.sessions]
    say(*merge_notes(create_session(options.output, merge(sessions, login_name()))))


def suggest_command(options: Namespace) -> None:
    from nirapp.tasks.review.suggest import suggest

    review = Review(read_session(options.session), options.session)
    calibration = Calibration.load(options.calibration) if options.calibration else None
    rows = suggest(review, options.count, calibration)
    print("sample,lot")
    for row in rows:
        print(csv_line([review.facts.samples[row], review.facts.optional("lot")[row]]))
