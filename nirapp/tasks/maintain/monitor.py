"""What people do to a control chart: add sessions, acknowledge alarms, mark changes."""

from collections.abc import Sequence
from pathlib import Path

from chemometrics.translatable import N_
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.cells import folded
from nirapp.records.history import Kind
from nirapp.records.register import audit_line
from nirapp.records.rows import Fruit
from nirapp.tasks import methods
from nirapp.tasks.actor import Actor
from nirapp.tasks.control_chart import (
    RECENT_CHECKS,
    REPLACED,
    Chart,
    chart,
    instruments_of,
    record_alarms,
)
from nirapp.tasks.lab import Lab
from nirapp.tasks.lab_checks import update_chart
from nirapp.tasks.people import require_manager


def chart_of(lab: Lab, calibration: Calibration, *, recent: bool = False) -> Chart:
    return chart(lab.history, calibration, RECENT_CHECKS if recent else -1)


def add_sessions(lab: Lab, who: Actor, calibration: Calibration, paths: Sequence[Path]) -> None:
    """Chart all their fruit that have or later get a reference value, whatever predicted them."""
    calibration = lab.history.stated_version(calibration)
    lab.history.add(calibration, who.name)
    for path in paths:
        session = lab.read(path)
        with lab.turn:
            update_chart(lab.history, calibration, session, set(session[Fruit]["id"]))
        lab.history.record(Kind.CHARTED, calibration.model_id, {"who": who.name}, session.id)


def acknowledge(lab: Lab, who: Actor, seen: Chart, note: str) -> None:
    """Close the alarms that are open on the chart as it was `seen`. Nothing else closes one."""
    require_manager(lab.register, who)
    if not note.strip():
        raise InputError("no_note", "Say what was done about the alarm.")
    # A note that says "adjusted" must not release lots on the version that was off.
    others = [alarm for alarm in seen.open_alarms if alarm.rule != REPLACED]
    for alarm in others or seen.open_alarms:
        details = {"who": who.name, "note": note}
        lab.history.record(Kind.ACKNOWLEDGED, seen.calibration.model_id, details, alarm.key)
        subject = f"{seen.calibration.name}: {alarm.label}"
        lab.register.note(audit_line(who.name, "alarm acknowledged", subject, alarm.rule, why=note))


def procedure_named(seen: Chart, words: str) -> str:
    """Return the other procedure that has these words. Without any, it is the one in question."""
    known = [one.procedure for one in seen.other_methods]
    if words.strip():
        found = [one for one in known if folded(words) == folded(one)]
        found = found or [one for one in known if folded(words) in folded(one)]
    else:
        found = [one.procedure for one in seen.unanswered] or known
    if len(found) != 1:
        raise InputError(
            "which_method",
            "Give words that only one method has. This calibration's lab checks have these "
            "other methods: {methods}.",
            methods=short_list(known),
        )
    return found[0]


def answer_method(
    lab: Lab, who: Actor, calibration: Calibration, procedure: str, *, is_same: bool
) -> None:
    """Say whether lab values by this procedure are comparable with the calibration's own."""
    require_manager(lab.register, who)
    target = calibration.target
    with lab.turn:
        record_alarms(lab.history, calibration)  # taking checks off the chart closes no alarm
        methods.record_answer(lab.history, target, procedure, is_same, who.name)
        record_alarms(lab.history, calibration)
    what = N_("same method") if is_same else N_("other method")
    lab.register.note(audit_line(who.name, what, target.property, target.procedure(), procedure))


def _only_instrument(lab: Lab, calibration: Calibration) -> str:
    checked = (entry.subject for entry in lab.history.entries(Kind.INSTRUMENT_CHECK))
    serials = instruments_of(lab.history, calibration) or list(dict.fromkeys(checked))
    if len(serials) > 1:
        raise Question(
            "device",
            "The part may have been changed on one of several instruments.",
            choices=serials,
        )
    return serials[0] if serials else ""


def mark_change(
    lab: Lab, who: Actor, calibration: Calibration, part: str, serial: str = ""
) -> Message:
    """Record a new lamp, fibre or tile. That instrument's next check becomes its baseline.

    Without `serial` it is the one that the calibration is used on; `Question` if there are several.
    """
    serial = serial or _only_instrument(lab, calibration)
    lab.history.record(Kind.CHANGE, serial, {"part": part, "who": who.name})
    lab.register.note(audit_line(who.name, "part changed", serial, new=part))
    if serial:
        lab.history.record(Kind.USE, calibration.model_id, {"who": who.name}, serial)
    return Message(
        "change_marked", "The change is recorded for the instrument {serial}.", serial=serial or "-"
    )
