"""Commands that fit models."""

from argparse import Namespace
from dataclasses import replace

from nirapp.cli.terminal import print_facts, progress_line, read_options, say
from nirapp.records.calibration import require_replaceable
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.calibrate import calibrate
from nirapp.tasks.describe import describe_calibration


def _request(options: Namespace) -> CalibrationRequest:
    return CalibrationRequest(
        data=tuple(options.data),
        target=options.target,
        test=options.test,
        seed=options.seed,
        where=tuple(options.where),
        reading=read_options(options),
        exclusions=tuple(text.partition("=")[::2] for text in options.exclude),
        unit=options.unit,
        method=options.method,
    )


def calibrate_command(options: Namespace) -> None:
    require_replaceable(options.output)
    name = options.name or options.output.stem
    request = replace(_request(options), recipe=options.recipe, name=name, notes=options.notes)
    with progress_line("Calibrating") as progress:
        calibration, notes = calibrate(request, progress)
    calibration.save(options.output)
    say(*notes)
    print_facts(describe_calibration(calibration), options.json)
