"""Commands that fit models."""

import re
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from chemometrics.plots import Listing
from nirapp.cli.terminal import (
    print_facts,
    print_table,
    progress_line,
    read_options,
    remember,
    say,
    start_reports,
)
from nirapp.records.calibration import Calibration, require_replaceable
from nirapp.records.files import require_expendable
from nirapp.records.history import Library
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate import calibrate
from nirapp.tasks.calibrate.prepare import load_rows, prepare
from nirapp.tasks.calibrate.split import split
from nirapp.tasks.calibrate.study import run_study, study_table
from nirapp.tasks.calibrate.suspects import stored_suspects
from nirapp.tasks.info import describe_calibration


def _request(options: Namespace) -> CalibrationRequest:
    return CalibrationRequest(
        data=tuple(options.data),
        target=options.target,
        test=options.test,
        seed=options.seed,
        where=tuple(options.where),
        reading=read_options(options),
        exclusions=tuple(text.partition("=")[::2] for text in options.exclude),
        references=options.references,
        predictors=tuple(filter(None, map(str.strip, options.predictors.split(",")))),
        unit=options.unit,
        method=options.method,
    )


def calibrate_command(options: Namespace) -> None:
    """Several targets give one file each, named after the output and the target."""
    targets = [options.target]
    if "," in options.target and not (rows := load_rows(_request(options))).find(options.target):
        targets = [name.strip() for name in options.target.split(",")]
        for target in targets:
            rows.column(target)
    for target in targets:
        one = Namespace(**vars(options) | {"target": target})
        if len(targets) > 1:
            suffix = "-" + re.sub(r"\W+", "_", target)
            one.output = one.output.with_stem(one.output.stem + suffix)
            one.report = one.report and one.report.with_stem(one.report.stem + suffix)
        _calibrate(one)


def _keep_replaced(path: Path, library: Library) -> None:
    library.add(earlier := Calibration.load(path))
    say(f"note: {path} is replaced. Its calibration is kept as {library.path_of(earlier.id)}.")


def _calibrate(options: Namespace) -> None:
    require_replaceable(options.output)
    if options.report:
        require_expendable(options.report, map(Path, options.data))
    name = options.name or options.output.stem
    request = replace(_request(options), recipe=options.recipe, name=name, notes=options.notes)
    with progress_line("Calibrating") as progress:
        calibration, notes = calibrate(request, progress)
    if options.output.exists() and options.output.stat().st_size:
        remember(partial(_keep_replaced, options.output))
    calibration.save(options.output)
    remember(lambda library: library.add(calibration))
    if options.report:
        from nirapp.reports.calibration import save_report

        start_reports()

        save_report(calibration, options.output, options.report)
    say(*notes)
    for sample, reason in stored_suspects(calibration):
        say(f"suspect: {sample}: {reason}")
    for listing in calibration.plots:
        if isinstance(listing, Listing):
            say(f"{listing.title} ({', '.join(listing.headings).lower()}):")
            say(*("  " + ", ".join(row) for row in listing.rows))
    print_facts(describe_calibration(calibration), options.json)


def study_command(options: Namespace) -> None:
    from nirapp.reports.study import study_document

    start_reports()

    request = _request(options)
    path = options.report or Path(f"{Path(request.data[0]).stem}-study.pdf")
    require_expendable(path, map(Path, request.data))
    prepared = prepare(request, load_rows(request))
    say(*prepared.samples.notes)
    with progress_line("Comparing") as progress:
        chosen = split(prepared, request.test, request.seed)
        study = run_study(prepared, chosen, request.seed, options.generations, progress)
    print_table(study_table(study))
    study_document(study).save(path)
    say(f"The report is in {path}.")
