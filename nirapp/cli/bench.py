"""The bench in a terminal."""

import contextlib
import sys
import tempfile
from argparse import Namespace
from functools import partial
from pathlib import Path

from instrument.acquisition import Settings
from instrument.isolation import list_devices
from instrument.spectrometer import InstrumentError
from nirapp.cli.terminal import print_facts, remember, say, stated_calibration
from nirapp.formats.writing import csv_line
from nirapp.messages import DiskError, InputError, Message
from nirapp.records.calibration import Calibration
from nirapp.records.history import Library
from nirapp.records.journal import SessionWriter
from nirapp.tasks.bench.devices import MOCK, open_device
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.ledger import Ledger, Measured
from nirapp.tasks.bench.machine import Bench, settings_of
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.control_chart import chart
from nirapp.tasks.info import flat
from nirapp.tasks.maintain.instrument_check import InstrumentCheck
from nirapp.tasks.predict import COLUMNS, result_cells
from nirapp.tasks.workspace import default_home

MAX_UNATTENDED_REFUSALS = 5  # in a row, with nobody at the keyboard to mend the cause


def devices_command(options: Namespace) -> None:
    devices = list_devices(options.backend)
    if not devices:
        say(InstrumentError.no_device())
    print("serial,model,simulated")
    for model, serial in devices:
        print(csv_line([serial, model, "false"]))
    print(f"{MOCK},Simulated NIRQuest 256-2.5,true")


def _settings(options: Namespace, calibration: Calibration | None) -> Settings:
    given = {name: v for name in vars(Settings()) if (v := getattr(options, name)) is not None}
    settings = settings_of(calibration, Settings(**given))
    for name, value in given.items():
        if calibration and getattr(settings, name) != value:
            raise InputError(
                "settings_conflict",
                "The calibration was built with --{option} {needed}, and its settings rule. "
                "Leave that option out.",
                option=name.replace("_", "-"),
                needed=getattr(settings, name),
            )
    return settings


def _ask(prefix: str, instruction: Message, bench: Bench) -> bool:
    """Ask for a step, and return whether the operator is still there."""
    if bench.info.simulated:
        say(f"{prefix}: {instruction} (simulated)")
        return True
    say(f"{prefix}: {instruction} Then press Enter.")
    return bool(sys.stdin.readline())


def _prompt(bench: Bench) -> bool:
    state = bench.state
    prefix = f"point {state.point}/{len(state.done)}" if state.step == Step.POINT else state.step
    if state.notice:
        say(f"note: {state.notice}")
    return _ask(prefix, state.instruction, bench)


def _warn_of_alarm(calibration: Calibration, library: Library) -> None:
    library.add(calibration)
    if alarm := chart(library, calibration).alarm:
        say(f"alarm: {alarm}")


def _measure_one(bench: Bench) -> Measured:
    is_attended = sys.stdin.isatty() and not bench.info.simulated
    refusals: list[Exception] = []
    while _prompt(bench):
        try:
            if measured := bench.advance():
                return measured
            if bench.step == Step.POINT:
                refusals.clear()
        except (Refused, DiskError) as refusal:
            refusals.append(refusal)
            if refusal.code == "id_taken":
                raise InputError(refusal.code, refusal.template, **refusal.values) from None
            if not is_attended and (
                isinstance(refusal, DiskError) or len(refusals) >= MAX_UNATTENDED_REFUSALS
            ):
                raise
            say(f"refused: {refusal}")
    if refusals:
        raise refusals[-1]
    raise InputError(
        "input_ended", "The input ended before the fruit was measured, so it was not stored."
    )


def measure_command(options: Namespace) -> None:
    calibration = stated_calibration(options) if options.calibration else None
    settings = _settings(options, calibration)
    device = open_device(options.device, options.backend, seed=options.seed)
    with (
        contextlib.closing(device.spectrometer),
        SessionWriter(options.session, device.spectrometer.info.wavelengths) as writer,
    ):
        bench = Bench(device, Ledger(writer), settings, calibration)
        bench.configure(settings, calibration, options.points)
        bench.details = Details(**{name: getattr(options, name) for name in vars(Details())})
        if calibration:
            remember(partial(_warn_of_alarm, calibration))
        if options.auto_exposure:
            bench.retake(Step.EXPOSURE)
        for number in range(options.fruit):
            measured = _measure_one(bench)
            sample, result = measured.fruit.sample, measured.result
            if not number:
                print(csv_line(COLUMNS))
            cells = result_cells(result, sample) if result else [sample] + [""] * (len(COLUMNS) - 1)
            print(csv_line(cells), flush=True)


def check_command(options: Namespace) -> bool:
    device = open_device(options.device, options.backend)
    with (
        contextlib.closing(device.spectrometer),
        tempfile.TemporaryDirectory() as folder,
        SessionWriter(Path(folder) / "unused.h5", device.spectrometer.info.wavelengths) as writer,
    ):
        bench = Bench(device, Ledger(writer), _settings(options, None))
        routine = InstrumentCheck(bench, Library(default_home()))
        checkup = None
        while not checkup:
            prefix = "sample" if routine.step == Step.POINT else routine.step
            if not _ask(prefix, routine.instruction, bench):
                raise InputError("check_ended", "The input ended before the check was finished.")
            checkup = routine.advance()
    say(*checkup.summary)
    print_facts(flat(checkup.facts), options.json)
    return checkup.passed
