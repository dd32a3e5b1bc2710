"""Commands that keep a calibration right."""

import contextlib
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from nirapp.cli.bench import acquisition_settings, add_acquisition, ask_step
from nirapp.cli.options import (
    Command,
    actor,
    add_calibration_given,
    add_json,
    add_operator,
    add_reading,
    add_sheet,
    no_options,
    read_options,
    source,
)
from nirapp.cli.terminal import print_facts, print_rows, progress_line, say, start_reports
from nirapp.messages import InputError


def _add_new_samples(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("calibration", type=Path, metavar="CAL.h5")
    add("data", type=Path, metavar="DATA")
    add("--target", default="", metavar="NAME", help="if not the calibration's property")
    add_sheet(parser)
    add_operator(parser)
    add_json(parser)
    add_reading(parser)


def _validate_options(parser: ArgumentParser) -> None:
    _add_new_samples(parser)
    parser.add_argument("--tolerance", type=float, help="your own limit on RMSEP")
    parser.add_argument("--report", type=Path, metavar="FILE.pdf")


def _validate(options: Namespace) -> bool:
    from nirapp.records.calibration import Calibration
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.maintain.validate import validate
    from nirapp.tasks.outputs import protect, require_safe_output, write_output

    calibration, data = Calibration.load(options.calibration), source(options, options.references)
    if options.report:
        protect(data.files)
        require_safe_output(options.report)
    validation = validate(
        Lab(), actor(options), calibration, data, target=options.target, tolerance=options.tolerance
    )
    if options.report:
        start_reports()
        from nirapp.reports.maintenance import validation_document

        write_output(options.report, validation_document(validation).pdf_bytes())
    say(*validation.notes, validation.next_step)
    print_facts(validation.facts, options.json)
    return validation.passed


def _adjust_options(parser: ArgumentParser) -> None:
    _add_new_samples(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="NEW.h5")
    add("--method", default="auto", help="bias, slope, pds, refit, or an average such as pds+refit")
    add("--primary", type=Path, metavar="DATA", help="the same samples on the first instrument")
    add("--name", default="", help="shown at the bench (default: the file's name)")
    add("--report", type=Path, metavar="FILE.pdf", help="slope, bias and difference spectra")


def _adjust(options: Namespace) -> None:
    from nirapp.records.calibration import Calibration
    from nirapp.tasks.info import describe_calibration
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.load import Source
    from nirapp.tasks.maintain.adjust import adjust, save_adjustment
    from nirapp.tasks.outputs import require_safe_output, write_output
    from nirapp.tasks.versions import replaced_by

    replaced_by(options.output, is_adjustment=True)
    if options.report:
        require_safe_output(options.report)
    lab, parent = Lab(), Calibration.load(options.calibration)
    data = source(options, options.references)
    primary = options.primary and Source([options.primary], options=read_options(options))
    with progress_line("Adjusting") as progress:
        adjustment = adjust(
            lab,
            parent,
            data,
            options.method,
            target=options.target,
            primary=primary,
            progress=progress,
        )
    saved, notes = save_adjustment(lab, actor(options), adjustment, options.output, options.name)
    if options.report:
        start_reports()
        from nirapp.reports.maintenance import adjustment_document

        write_output(options.report, adjustment_document(adjustment, saved).pdf_bytes())
    say(*notes, *adjustment.notes)
    say(*(f"  {name}: {error:.4g}" for name, error in adjustment.errors.items()))
    say(adjustment.summary)
    print_facts(describe_calibration(saved), options.json)


def _monitor_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("calibration", type=Path, metavar="CAL.h5")
    add("sessions", type=Path, nargs="*", metavar="SESSION.h5", help="add their oven checks")
    add("--mark", choices=("lamp", "fibre", "tile"), help="record that this was changed today")
    add("--device", default="", metavar="SERIAL", help="on which instrument, if there are several")
    add("--acknowledge", metavar="NOTE", help="close the open alarms, saying what was done")
    which: dict[str, Any] = {"nargs": "?", "const": "", "metavar": "WORDS"}
    add("--same-method", **which, help="chart the values by the method with these words")
    add("--other-method", **which, help="leave the values by that method off the chart")
    add("--report", type=Path, metavar="FILE.pdf")
    add_calibration_given(parser)
    add_operator(parser)


def _monitor(options: Namespace) -> bool:
    from nirapp.records.times import time_text
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.maintain import monitor
    from nirapp.tasks.outputs import write_output
    from nirapp.tasks.versions import open_calibration

    lab, who = Lab(), actor(options)
    calibration, notes = open_calibration(lab, who, options.calibration, options.given)
    say(*notes)
    if options.sessions:
        monitor.add_sessions(lab, who, calibration, options.sessions)
    if options.mark:
        say(monitor.mark_change(lab, who, calibration, options.mark, options.device))
    for words, is_same in ((options.same_method, True), (options.other_method, False)):
        if words is not None:
            procedure = monitor.procedure_named(monitor.chart_of(lab, calibration), words)
            monitor.answer_method(lab, who, calibration, procedure, is_same=is_same)
    if options.acknowledge is not None:
        monitor.acknowledge(lab, who, monitor.chart_of(lab, calibration), options.acknowledge)
    chart = monitor.chart_of(lab, calibration)
    if options.report:
        start_reports()
        from nirapp.reports.control_chart import chart_document

        write_output(options.report, chart_document(chart).pdf_bytes())
    print("time,check,fruit,error,sd,alarm,open")
    for point in chart.points:
        numbers = (str(point.count), f"{point.error:.6g}", f"{point.sd:.6g}")
        alarm = (point.rule, str(point.is_open).lower())
        print_rows([[time_text(point.time), point.label, *numbers, *alarm]])
    say(*(f"{change.time}: {change.details['part']} changed" for change in chart.changes))
    say(*chart.messages)
    return not chart.alarm


def _check_options(parser: ArgumentParser) -> None:
    add_acquisition(parser)
    add_json(parser)


def _check(options: Namespace) -> bool:
    from nirapp.tasks.bench.devices import open_device
    from nirapp.tasks.bench.steps import Step
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.maintain.instrument_check import InstrumentCheck

    device, checkup = open_device(options.device, options.backend), None
    with contextlib.closing(device.spectrometer):
        routine = InstrumentCheck(Lab(), actor(options), device, acquisition_settings(options, ()))
        while not checkup:
            prefix = "sample" if routine.step == Step.POINT else routine.step
            if not ask_step(
                prefix, routine.instruction, simulated=device.spectrometer.info.simulated
            ):
                raise InputError("check_ended", "The input ended before the check was finished.")
            checkup = routine.advance()
    say(*checkup.summary)
    print_facts(checkup.facts, options.json)
    return checkup.passed


def _calibrations(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.versions import versions

    listed = versions(Lab())
    print("id,name,created,parent,adjustment,simulated,validated,passed,file")
    for version in listed:
        last = version.validations[-1] if version.validations else None
        checked = (last.time, str(last.details["passed"]).lower()) if last else ("", "")
        made = (version.created, version.parent, version.adjustment, str(version.simulated).lower())
        print_rows([[version.id, version.name, *made, *checked, str(version.path)]])


COMMANDS = (
    Command(
        "validate", "test a calibration against new reference values", _validate_options, _validate
    ),
    Command(
        "monitor", "chart oven checks across sessions, with alarms", _monitor_options, _monitor
    ),
    Command("check", "check the instrument against its own history", _check_options, _check),
    Command("adjust", "make a version for another instrument or season", _adjust_options, _adjust),
    Command("calibrations", "list the calibrations and their history", no_options, _calibrations),
)
