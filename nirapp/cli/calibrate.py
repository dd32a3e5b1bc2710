"""Commands that fit models."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from nirapp.cli.options import (
    Command,
    actor,
    add_json,
    add_operator,
    add_reading,
    add_sheet,
    read_options,
    whole_number,
)
from nirapp.cli.terminal import print_facts, print_table, progress_line, say, start_reports

if TYPE_CHECKING:
    from nirapp.records.calibration import Calibration
    from nirapp.records.request import CalibrationRequest


def _add_request(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA")
    add(
        "--target",
        required=True,
        metavar="NAME",
        help="the column of reference values; calibrate takes several, as a,b",
    )
    add(
        "--test",
        default="",
        metavar="spxy|kennard-stone|random|none|COLUMN=VALUE",
        help="the test samples (default: whole lots or days if there are five, else spxy)",
    )
    add("--test-share", type=float, default=0.0, metavar="S", help="such as 0.3 (default: 50/220)")
    add(
        "--folds",
        default="",
        metavar="N|loo|COLUMN",
        help="a column of lots, such as year; or folds that ignore lots (default: lots or days)",
    )
    add("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")
    add("--exclude", action="append", default=[], metavar="ID=REASON", help="leave a sample out")
    add("--predictors", default="", metavar="A,B,C*", help="columns to use in place of spectra")
    add_sheet(parser)
    add("--unit", default="", help="of the reference values")
    add("--method", default="", help="how the reference values were determined")
    add_reading(parser)


def _request(options: Namespace) -> "CalibrationRequest":
    from nirapp.records.request import CalibrationRequest

    exclusions = (text.partition("=") for text in options.exclude)
    return CalibrationRequest(
        data=tuple(options.data),
        target=options.target,
        test=options.test,
        test_share=options.test_share,
        folds=options.folds,
        seed=options.seed,
        where=tuple(options.where),
        reading=read_options(options),
        exclusions=tuple((sample, reason) for sample, _, reason in exclusions),
        references=str(options.references or ""),
        predictors=tuple(filter(None, map(str.strip, options.predictors.split(",")))),
        unit=options.unit,
        method=options.method,
    )


def _recipe_help() -> str:
    import textwrap

    from chemometrics.steps import NAMED_RECIPES, STEPS

    lines = ["recipe steps, joined by +:"]
    for name, kind in STEPS.items():
        options = f" ({', '.join(kind.options)})" if kind.options else ""
        lines += textwrap.wrap(
            f"  {name:11}{kind.summary}{options}", 79, subsequent_indent=" " * 13
        )
    return "\n".join([*lines, *(f"  {name} is {recipe}" for name, recipe in NAMED_RECIPES.items())])


def _calibrate_options(parser: ArgumentParser) -> None:
    from chemometrics.steps import DEFAULT_RECIPE

    _add_request(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="CAL.h5")
    add("--recipe", default=DEFAULT_RECIPE, metavar="R", help="default: %(default)s")
    add("--report", type=Path, metavar="FILE.pdf")
    add("--name", default="", help="shown at the bench (default: the file's name)")
    add("--notes", default="")
    add_operator(parser)
    add_json(parser)
    parser.epilog = _recipe_help()


def _say_findings(calibration: "Calibration") -> None:
    from chemometrics.plots import Listing
    from nirapp.tasks.calibrate.suspects import stored_suspects

    for sample, reason in stored_suspects(calibration):
        say(f"suspect: {sample}: {reason}")
    for listing in calibration.plots:
        if isinstance(listing, Listing):
            say(f"{listing.title} ({', '.join(listing.headings).lower()}):")
            say(*("  " + ", ".join(row) for row in listing.rows))


def _calibrate(options: Namespace) -> None:
    """Several targets give one file each, named after the output and the target."""
    from dataclasses import replace

    from nirapp.tasks.calibrate import calibrate
    from nirapp.tasks.calibrate.prepare import file_for, source_of, targets_of
    from nirapp.tasks.info import describe_calibration
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.outputs import protect, require_safe_output, write_output
    from nirapp.tasks.versions import replaced_by, save_calibration

    request = replace(_request(options), recipe=options.recipe, notes=options.notes)
    protect(source_of(request).files)
    targets = targets_of(request)
    for target in targets:
        output = file_for(options.output, target, targets)
        report = options.report and file_for(options.report, target, targets)
        replaced_by(output)
        if report:
            require_safe_output(report)
        with progress_line("Calibrating") as progress:
            named = replace(request, target=target, name=options.name or output.stem)
            calibration, notes = calibrate(named, progress)
        say(*save_calibration(Lab(), actor(options), calibration, output))
        if report:
            start_reports()
            from nirapp.reports.calibration import calibration_document

            write_output(report, calibration_document(calibration, output).pdf_bytes())
        say(*notes)
        _say_findings(calibration)
        print_facts(describe_calibration(calibration), options.json)


def _study_options(parser: ArgumentParser) -> None:
    _add_request(parser)
    add = parser.add_argument
    add("-o", "--report", type=Path, metavar="FILE.pdf", help="default: NAME-study.pdf, here")
    add("--published", action="store_true", help="the methods and split exactly as in the paper")
    add("--figures", type=Path, metavar="FOLDER", help="each as SVG and PNG, with its data as CSV")
    add("--generations", type=whole_number(0), metavar="N", help="default: up to 100")


def _study(options: Namespace) -> None:
    start_reports()
    from nirapp.reports.study import study_document
    from nirapp.reports.study_figures import study_figures, write_figure
    from nirapp.tasks.calibrate.prepare import source_of
    from nirapp.tasks.calibrate.study import run_study, study_table
    from nirapp.tasks.outputs import output_folder, protect, require_safe_output, write_output

    request = _request(options)
    inputs = source_of(request).files
    named_after = inputs[0].resolve().parent if "*" in inputs[0].name else inputs[0]
    path = options.report or Path(f"{named_after.stem}-study.pdf")
    protect(inputs)
    if options.figures:
        output_folder(options.figures)
    require_safe_output(path)
    with progress_line("Comparing") as progress:
        study = run_study(request, options.generations, progress, published=options.published)
    say(*study.prepared.samples.notes)
    print_table(study_table(study))
    write_output(path, study_document(study).pdf_bytes())
    say(f"The report is in {path}.")
    for name, plot in study_figures(study).items() if options.figures else ():
        write_figure(options.figures, name, plot)


COMMANDS = (
    Command("calibrate", "build a calibration", _calibrate_options, _calibrate),
    Command("study", "compare pretreatments, selectors and models", _study_options, _study),
)
