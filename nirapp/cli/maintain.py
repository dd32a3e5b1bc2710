"""Commands that keep a calibration right."""

from argparse import Namespace
from dataclasses import replace

from nirapp.cli.terminal import (
    print_facts,
    progress_line,
    read_options,
    remember,
    say,
    start_reports,
)
from nirapp.formats.writing import csv_line
from nirapp.messages import InputError
from nirapp.records.calibration import Calibration, require_replaceable
from nirapp.records.dataset import Dataset
from nirapp.records.files import require_expendable
from nirapp.records.history import Library
from nirapp.records.journal import read_session
from nirapp.records.rows import login_name
from nirapp.tasks import control_chart as monitor
from nirapp.tasks.info import describe_calibration
from nirapp.tasks.load import load_with_references
from nirapp.tasks.versions import versions
from nirapp.tasks.workspace import default_home


def _load(options: Namespace) -> tuple[Calibration, Dataset]:
    calibration = Calibration.load(options.calibration)
    rows = load_with_references(
        [options.data], options.references, read_options(options), calibration.boxcar
    )
    return calibration, rows.where(options.where)


def validate_command(options: Namespace) -> bool:
    from nirapp.tasks.maintain.validate import laboratory_error, validate

    calibration, rows = _load(options)
    sel = laboratory_error(options.data, options.target or calibration.target.property)
    validation = validate(calibration, rows, options.target, options.tolerance, sel)
    if options.report:
        from nirapp.reports.maintenance import validation_document

        start_reports()

        require_expendable(options.report, [options.data])
        validation_document(validation).save(options.report)
    remember(validation.record)
    say(*validation.notes, validation.next_step)
    print_facts(validation.facts, options.json)
    return validation.passed


def adjust_command(options: Namespace) -> None:
    from nirapp.tasks.maintain.adjust import adjust

    require_replaceable(options.output)
    parent, rows = _load(options)
    if options.output.exists() and options.output.samefile(options.calibration):
        raise InputError("keep_parent", "An adjustment is a new file. Give -o another name.")
    primary = (
        load_with_references([options.primary], None, read_options(options), parent.boxcar)
        if options.primary
        else None
    )
    with progress_line("Adjusting") as progress:
        adjustment = adjust(
            parent, rows, options.method, target=options.target, primary=primary, progress=progress
        )
    calibration = replace(adjustment.calibration, name=options.name or options.output.stem)
    calibration.save(options.output)
    remember(lambda library: library.add(parent))
    remember(lambda library: library.add(calibration))
    say(*adjustment.notes, *(f"  {name}: {error:.4g}" for name, error in adjustment.errors.items()))
    say(adjustment.summary)
    print_facts(describe_calibration(calibration), options.json)


def monitor_command(options: Namespace) -> bool:
    library = Library(default_home())
    calibration = Calibration.load(options.calibration)
    for path in options.sessions:
        monitor.add_checks(library, calibration, read_session(path), all_fruit=True)
    if options.mark:
        monitor.mark_change(library, options.mark, login_name())
    if options.acknowledge is not None:
        monitor.acknowledge(
            library, monitor.chart(library, calibration), login_name(), options.acknowledge
        )
    chart = monitor.chart(library, calibration)
    if options.report:
        from nirapp.reports.control_chart import chart_document

        start_reports()

        require_expendable(options.report)
        chart_document(chart).save(options.report)
    print("time,check,fruit,error,sd,alarm,open")
    for check in chart.checks:
        numbers = (str(check.count), f"{check.error:.6g}", f"{check.sd:.6g}")
        print(csv_line([check.time, check.label, *numbers, check.rule, str(check.is_open).lower()]))
    say(*(f"{change.time}: {change.details['part']} changed" for change in chart.changes))
    say(*filter(None, [chart.alarm]))
    return not chart.alarm


def calibrations_command(options: Namespace) -> None:
    print("id,name,created,parent,adjustment,simulated,validated,passed,file")
    library = Library(default_home())
    for version in versions(library):
        last = version.last_validation
        checked = (last.time, str(last.details["passed"]).lower()) if last else ("", "")
        facts = (
            version.name,
            version.created,
            version.parent,
            version.adjustment,
            str(version.simulated).lower(),
        )
        print(csv_line([version.id, *facts, *checked, str(library.path_of(version.id))]))
