"""The bench in a terminal."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from nirapp.cli.options import Command, actor, add_calibration_given, add_operator, whole_number
from nirapp.cli.terminal import print_rows, progress_line, say
from nirapp.messages import DiskError, InputError, Message

if TYPE_CHECKING:
    from instrument.acquisition import Settings
    from nirapp.records.calibration import Calibration
    from nirapp.tasks.actor import Actor
    from nirapp.tasks.bench.doubts import Doubt
    from nirapp.tasks.bench.ledger import Measured
    from nirapp.tasks.bench.station import Station
    from nirapp.tasks.bench.steps import Details

MAX_UNATTENDED_REFUSALS = 5  # in a row, with nobody at the keyboard to mend the cause


def _add_backend(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--backend",
        choices=("cseabreeze", "pyseabreeze"),
        default="cseabreeze",
        help="the seabreeze driver (default: %(default)s)",
    )


def _devices_options(parser: ArgumentParser) -> None:
    _add_backend(parser)
    parser.add_argument(
        "--register",
        action="store_true",
        help="on Windows, as administrator: let cseabreeze see a device that has WinUSB",
    )


def _devices(options: Namespace) -> None:
    from instrument.isolation import list_devices, why_no_device
    from instrument.winusb import register_for_cseabreeze
    from nirapp.tasks.bench.devices import MOCK

    if options.register:
        registered = register_for_cseabreeze()
        say(f"Registered: {registered}. Unplug the spectrometer and plug it in again.")
        return
    devices = list_devices(options.backend)
    if not devices:
        say(why_no_device(options.backend))
    print("serial,model,simulated")
    print_rows([serial, model, "false"] for model, serial in devices)
    print(f"{MOCK},Simulated NIRQuest 256-2.5,true")


def add_acquisition(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--device", default="", metavar="mock|SERIAL", help="default: the only real instrument")
    add("--integration-ms", type=float, metavar="MS", help="default: 18")
    add("--scans", type=int, metavar="N", help="scans averaged (default: 32)")
    add("--boxcar", type=int, metavar="N", help="pixels averaged on each side (default: 3)")
    _add_backend(parser)
    add_operator(parser)


def acquisition_settings(options: Namespace, calibrations: "Sequence[Calibration]") -> "Settings":
    from instrument.acquisition import Settings
    from nirapp.tasks.bench.machine import settings_of

    typed = {
        "integration_ms": options.integration_ms,
        "scans": options.scans,
        "boxcar": options.boxcar,
    }
    given = {name: value for name, value in typed.items() if value is not None}
    settings = settings_of(calibrations, Settings(**given))
    for name, needed in asdict(settings).items():
        if calibrations and given.get(name, needed) != needed:
            raise InputError(
                "settings_conflict",
                "The calibration was built with --{option} {needed}, and its settings rule. "
                "Leave that option out.",
                option=name.replace("_", "-"),
                needed=needed,
            )
    return settings


def ask_step(prefix: str, instruction: Message, *, simulated: bool) -> bool:
    """Ask for a step, and return whether the operator is still there."""
    if simulated:
        say(f"{prefix}: {instruction} (simulated)")
        return True
    say(f"{prefix}: {instruction} Then press Enter.")
    return bool(sys.stdin.readline())


def _answer(doubt: "Doubt", *, is_attended: bool, new_tile: bool) -> bool | None:
    from nirapp.tasks.bench.doubts import Topic

    if doubt.topic == Topic.TILE and (new_tile or not is_attended):
        return new_tile
    if not is_attended:
        say(f"note: {doubt.question} It is stored with a caution.")
        return None
    say(f"question: {doubt.question} Press Enter for '{doubt.no}', or type keep for '{doubt.yes}'.")
    line = sys.stdin.readline()
    return line.strip().casefold() == "keep" if line else None


def _measure_one(
    station: "Station", who: "Actor", details: "Details", *, new_tile: bool
) -> "Measured":
    from nirapp.tasks.bench.gates import Refused
    from nirapp.tasks.bench.steps import Step

    bench = station.connected
    is_attended = sys.stdin.isatty() and not bench.info.simulated
    refusals: list[Exception] = []
    while True:
        state = bench.state
        if state.notice:
            say(f"note: {state.notice}")
        prefix = (
            f"point {state.point}/{len(state.done)}" if state.step == Step.POINT else state.step
        )
        if not ask_step(prefix, state.instruction, simulated=state.info.simulated):
            break
        try:
            if measured := station.advance(who, details):
                return measured
            if bench.step == Step.POINT:
                refusals.clear()
        except (Refused, DiskError) as refusal:
            refusals.append(refusal)
            if refusal.code == "id_taken":
                raise InputError(refusal.code, refusal.template, **refusal.values) from None
            if doubt := bench.doubt:
                answer = _answer(doubt, is_attended=is_attended, new_tile=new_tile)
                if measured := station.answer(who, answer):
                    return measured
                if answer or is_attended:
                    continue
            is_hopeless = isinstance(refusal, DiskError) or len(refusals) >= MAX_UNATTENDED_REFUSALS
            if is_hopeless and not is_attended:
                raise
            say(f"refused: {refusal}")
    if refusals:
        raise refusals[-1]
    raise InputError(
        "input_ended", "The input ended before the fruit was measured, so it was not stored."
    )


def _measure_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("session", type=Path, metavar="SESSION.h5")
    judge = parser.add_mutually_exclusive_group().add_argument
    judge("--product", default="", metavar="NAME", help="its calibrations, limits and points rule")
    judge(
        "--calibration", type=Path, metavar="CAL.h5", help="predict each fruit; its settings rule"
    )
    add_calibration_given(parser)
    add("--fruit", type=whole_number(1), default=1, metavar="N", help="how many (default: 1)")
    add("--sample", default="", metavar="ID", help="the first fruit's id; later ones count up")
    add("--lot", default="")
    add("--supplier", default="", help="of a product's lot")
    add("--same-lot", action="store_true", help="correct the product or supplier of a known lot")
    add("--notes", default="")
    add("--variety", default="")
    add("--temperature", type=float, default=float("nan"), help="of the fruit, in °C")
    add("--auto-exposure", action="store_true", help="find the time on the white tile first")
    add("--new-tile", action="store_true", help="accept and record a change of tile or lamp")
    add("--points", type=int, default=3, metavar="N", help="points a fruit (default: 3)")
    add("--seed", type=whole_number(0), metavar="N", help="for the mock")
    add_acquisition(parser)


def _measure(options: Namespace) -> None:
    from dataclasses import replace

    from nirapp.tasks.bench.choices import Choices
    from nirapp.tasks.bench.station import Station
    from nirapp.tasks.bench.steps import Details, Step
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.predict import COLUMNS, result_cells

    if (options.product or options.supplier) and not (options.product and options.lot.strip()):
        raise InputError("lot_usage", "A product's lot needs both --product and --lot.")
    who = actor(options)
    details = Details(
        options.sample, options.lot.strip(), options.notes, options.temperature, options.variety
    )
    station = Station(Lab(), Choices(backend=options.backend), real_time=False, seed=options.seed)
    try:
        if options.product:
            notes = station.use_product(options.product)
        else:
            notes = station.use_calibration(who, options.calibration, options.given)
        settings = acquisition_settings(options, station.calibrations)
        station.configure(settings, options.points, station.choices.max_age_minutes)
        notes += station.connect(options.device, lambda: options.session)
        if options.product:
            notes += station.start_lot(
                who, options.product, options.lot, options.supplier, is_same_lot=options.same_lot
            )
        elif options.lot:
            notes += filter(None, [station.choose_lot(options.lot)])
        say(*(f"note: {note}" for note in notes))
        if station.alarm:
            say(f"alarm: {station.alarm}")
        if options.auto_exposure:
            station.connected.retake(Step.EXPOSURE)
        for number in range(options.fruit):
            measured = _measure_one(station, who, details, new_tile=options.new_tile and not number)
            details = replace(details, sample="", notes="")
            sample, extra = measured.fruit.sample, ["property"] if options.product else []
            rows = [
                result_cells(result, sample) + [result.property] * len(extra)
                for result in measured.results
            ] or [[sample] + [""] * (len(COLUMNS) - 1)]
            print_rows(rows if number else [[*COLUMNS, *extra], *rows])
        if options.product and (found := station.standing()):
            say(f"{found.count} of {found.planned} fruit. So far: {found.decision}.")
    finally:
        say(*station.close())


def _simulate_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    kinds = ("jujube", "cane", "leaves", "weather")
    add("--kind", choices=kinds, default="jujube", help="the others write a CSV")
    add("session", type=Path, metavar="SESSION.h5")
    add("--fruit", type=whole_number(1), default=220, metavar="N", help="default: 220")
    add("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")


def _simulate(options: Namespace) -> None:
    if options.kind != "jujube":
        from nirapp.tasks.companions.simulate import simulate_study

        simulate_study(options.kind, options.session, options.seed)
        say(f"Wrote simulated data to {options.session}.")
        return
    from nirapp.tasks.bench.simulate import simulate

    with progress_line("Simulating") as progress:
        simulate(options.session, options.fruit, options.seed, progress)
    say(f"Wrote {options.fruit} simulated fruit to {options.session}.")


COMMANDS = (
    Command("devices", "list the spectrometers", _devices_options, _devices),
    Command("measure", "measure fruit in the terminal", _measure_options, _measure),
    Command(
        "simulate",
        "write a session of simulated fruit with oven values",
        _simulate_options,
        _simulate,
    ),
)
