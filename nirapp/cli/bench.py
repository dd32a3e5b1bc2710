"""The bench in a terminal."""

import contextlib
import sys
from argparse import Namespace

from instrument.acquisition import Settings
from instrument.isolation import list_devices
from instrument.spectrometer import InstrumentError
from nirapp.cli.terminal import print_facts, say
from nirapp.formats.writing import csv_line
from nirapp.messages import DiskError, InputError
from nirapp.records.calibration import Calibration
from nirapp.records.files import require_expendable
from nirapp.records.journal import SessionWriter, read_session
from nirapp.records.quantities import UNSTATED
from nirapp.tasks.bench.devices import MOCK, open_device
from nirapp.tasks.bench.gates import Refused
from nirapp.tasks.bench.ledger import Ledger, Measured
from nirapp.tasks.bench.machine import Bench, settings_of
from nirapp.tasks.bench.steps import Details, Step
from nirapp.tasks.describe import flat
from nirapp.tasks.lots import FAIL, Limits, certify
from nirapp.tasks.predict import COLUMNS, require_stated, result_cells

MAX_UNATTENDED_REFUSALS = 5  # in a row, with nobody at the keyboard to mend the cause


def devices_command(options: Namespace) -> None:
    devices = list_devices(options.backend)
    if not devices:
        say(InstrumentError.no_device())
    print("serial,model,simulated")
    for model, serial in devices:
        print(csv_line([serial, model, "false"]))
    print(f"{MOCK},Simulated NIRQuest 256-2.5,true")


def _calibration(options: Namespace) -> Calibration:
    calibration = Calibration.load(options.calibration)
    if options.given and calibration.inputs.quantity == UNSTATED:
        calibration = calibration.stated_as(options.given)
    require_stated(calibration)
    return calibration


def _settings(options: Namespace, calibration: Calibration | None) -> Settings:
    given = {name: v for name in vars(Settings()) if (v := getattr(options, name)) is not None}
    settings = settings_of(calibration, Settings(**given))
    for name, value in given.items():
        if getattr(settings, name) != value:
            raise InputError(
                "settings_conflict",
                "The calibration was built with --{option} {needed}, and its settings rule. "
                "Leave that option out.",
                option=name.replace("_", "-"),
                needed=getattr(settings, name),
            )
    return settings


def _prompt(bench: Bench) -> bool:
    """Ask for the next step, and return whether the operator is still there."""
    state = bench.state
    prefix = f"point {state.point}/{len(state.done)}" if state.step == Step.POINT else state.step
    if state.notice:
        say(f"note: {state.notice}")
    if state.info.simulated:
        say(f"{prefix}: {state.instruction} (simulated)")
        return True
    say(f"{prefix}: {state.instruction} Then press Enter.")
    return bool(sys.stdin.readline())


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
    raise (
        refusals[-1]
        if refusals
        else InputError(
            "input_ended", "The input ended before the fruit was measured, so it was not stored."
        )
    )


def measure_command(options: Namespace) -> None:
    calibration = _calibration(options) if options.calibration else None
    settings = _settings(options, calibration)
    device = open_device(options.device, options.backend, seed=options.seed)
    with (
        contextlib.closing(device.spectrometer),
        SessionWriter(options.session, device.spectrometer.info.wavelengths) as writer,
    ):
        bench = Bench(device, Ledger(writer), settings, calibration)
        bench.configure(settings, calibration, options.points)
        bench.details = Details(**{name: getattr(options, name) for name in vars(Details())})
        if options.auto_exposure:
            bench.retake(Step.EXPOSURE)
        for number in range(options.fruit):
            measured = _measure_one(bench)
            sample, result = measured.fruit.sample, measured.result
            if not number:
                print(csv_line(COLUMNS))
            cells = result_cells(result, sample) if result else [sample] + [""] * (len(COLUMNS) - 1)
            print(csv_line(cells), flush=True)


def lot_command(options: Namespace) -> bool:
    calibration, limits = _calibration(options), Limits(options.min, options.max)
    if options.certificate:
        from nirapp.reports.certificate import issue

        require_expendable(options.certificate)
        with SessionWriter(options.session) as writer:
            session = writer.snapshot()
            certificate = certify(session, options.lot, calibration, limits, options.operator)
            issue(certificate, writer, options.certificate)
    else:
        certificate = certify(read_session(options.session), options.lot, calibration, limits)
    judgement = certificate.judgement
    say(judgement.decision, judgement.interval_note)
    facts = {
        "lot": options.lot,
        "simulated": certificate.fruit.simulated or calibration.simulated,
        "n_accepted": len(judgement.values),
        "n_caution": judgement.cautions,
        "n_rejected": judgement.rejected,
        "mean": judgement.mean,
        "lower": judgement.mean - judgement.half_width,
        "upper": judgement.mean + judgement.half_width,
        "share_over": judgement.share_over,
        "decision": judgement.decision.code,
        "certificate": certificate.number if options.certificate else None,
    }
    print_facts(flat(facts), options.json)
    return judgement.decision is not FAIL
