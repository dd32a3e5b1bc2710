"""Issuing certificates, and keeping each as it was issued."""

import json
import secrets
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from chemometrics.translatable import N_
from nirapp.messages import InputError, Message, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.cells import distinct
from nirapp.records.files import read_start, reading
from nirapp.records.history import Kind
from nirapp.records.labels import name_key
from nirapp.records.register import Happening, LotEvent, LotRecord, Product, audit_line
from nirapp.records.rows import Fruit, Point
from nirapp.records.session import Session
from nirapp.records.times import now, seconds, stored_time
from nirapp.tasks import sessions
from nirapp.tasks.actor import Actor
from nirapp.tasks.keeping.settings import lab_settings, logo
from nirapp.tasks.lab import Lab
from nirapp.tasks.lab_checks import lab_values
from nirapp.tasks.lots.certificate import Certificate, LotCertificate, SettledAlarm, certify
from nirapp.tasks.lots.decision import DECISIONS, MIN_FRUIT, PASS, Limits
from nirapp.tasks.lots.products import Criterion
from nirapp.tasks.lots.standing import Standing, contradictions, current_fruit, holds_on, standing
from nirapp.tasks.outputs import require_safe_output, write_output
from nirapp.tasks.people import require_manager
from nirapp.tasks.predict import require_for_fruit

NUMBER_SIGNS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that is easily misread
RANDOM_SIGNS = 8

Draw = Callable[[LotCertificate], bytes]


class LotRequest(NamedTuple):
    session: Path
    lot: str
    calibration: Calibration
    limits: Limits


def new_number() -> str:
    """Part of it is random: a restored backup or a second bench cannot know what was issued."""
    signs = "".join(secrets.choice(NUMBER_SIGNS) for _ in range(RANDOM_SIGNS))
    return f"{date.today():%y%m%d}-{signs}"


def require_lot_name(lot: str) -> None:
    if not lot.strip():
        raise InputError("no_lot", "A certificate is for a lot. Enter its name first.")


def require_open(record: LotRecord) -> None:
    if record.is_closed and record.certificate:
        raise InputError(
            "lot_closed",
            "The lot {lot} is closed, with certificate {number}. Use another name, or reopen it.",
            lot=record.name,
            number=record.certificate.number,
        )


def _settled_alarms(lab: Lab, found: Standing, fruit: Session) -> list[SettledAlarm]:
    """Return the alarms that have been acknowledged since the lot's first fruit."""
    start = min(seconds(stored_time(time)) for time in fruit[Fruit]["time"])
    # One acknowledgement closes every alarm that is open, and is recorded for each.
    acts: dict[tuple[str, str, str], list[tuple[str, str]]] = defaultdict(list)
    raised = {entry.key: entry.details for entry in lab.history.entries(Kind.ALARM)}
    for model in (one.calibration.model_id for one in found.criteria):
        for entry in lab.history.entries(Kind.ACKNOWLEDGED, model):
            if seconds(stored_time(entry.time)) >= start:
                label = raised.get(entry.key, {}).get("label", "")
                act = (entry.details["who"], entry.details["note"], entry.time[:10])
                acts[act].append((label, entry.time))
    return [
        SettledAlarm(short_list(filter(None, dict(alarms)), 4), who, alarms[-1][1], note)
        for (who, note, _), alarms in acts.items()
    ]


def lot_certificate(
    lab: Lab,
    who: Actor,
    record: LotRecord,
    product: Product | None,
    fruit: Session,
    found: Standing,
) -> LotCertificate:
    number = new_number()
    parts = [
        replace(certify(fruit, record.name, *criterion, number=number), judgement=judgement)
        for criterion, judgement in zip(found.criteria, found.judgements, strict=True)
    ]
    return LotCertificate(
        number=number,
        issued=now(),
        issued_by=who.name,
        record=record,
        product=product,
        parts=parts,
        decision=found.decision,
        holds=found.holds,
        alarms=_settled_alarms(lab, found, fruit),
        lab_name=lab_settings(lab).name,
        logo=logo(lab),
        moved_out=lab.index.moved_out_of(name_key(record.name)),
    )


def record_certificate(
    lab: Lab, record: LotRecord, certificate: LotCertificate, pdf: bytes, kind: Happening
) -> None:
    """The PDF is kept first, so that no certificate is ever on record without it."""
    lab.history.keep_certificate(certificate.number, pdf)
    event = LotEvent(
        record.name,
        kind,
        certificate.number,
        certificate.issued,
        certificate.issued_by,
        certificate.details,
    )
    old = (
        f"{record.certificate.details['decision']} {record.certificate.number}"
        if record.certificate
        else ""
    )
    what = N_("lot closed") if kind == Happening.CLOSED else N_("certificate")
    new = f"{certificate.decision.code} {certificate.number}"
    lab.register.add_lot_event(
        record, event, audit_line(certificate.issued_by, what, record.name, old, new)
    )


def _pdf_of_first_release(lab: Lab, event: LotEvent) -> Path | None:
    """Release 0.1.0 kept no copy, but suggested a name beside the session."""
    (fruit,) = lab.index.fruit_of([name_key(event.lot)]).values()
    folders = dict.fromkeys((lab.home / one.place).parent for one in fruit)
    found = (path for folder in folders for path in folder.glob(f"*{event.number}.pdf"))
    return next((path for path in found if read_start(path, 5) == b"%PDF-"), None)


def stored_pdf(lab: Lab, number: str) -> bytes:
    sessions.refresh(lab)
    if not ((event := lab.register.certificate(number.strip().upper())) and event.number):
        raise InputError("no_certificate", "This lab has no certificate {number}.", number=number)
    path = lab.history.certificate_path(event.number)
    if not path.exists() and (found := _pdf_of_first_release(lab, event)):
        lab.history.keep_certificate(event.number, found.read_bytes())
    if not path.exists():
        raise InputError(
            "certificate_not_kept",
            "Certificate {number} is on record (lot {lot}, {decision}, {day}), but the lab has no "
            "copy of its PDF. If you have one, put it beside the lot's session as {number}.pdf.",
            number=event.number,
            lot=event.lot,
            decision=DECISIONS[event.details["decision"]],
            day=event.time[:10],
        )
    with reading(path):
        return path.read_bytes()


def viewing_copy(lab: Lab, number: str) -> Path:
    """Return a copy for a PDF viewer, which might save changes into the lab's own."""
    path = Path(tempfile.mkdtemp(prefix="nirapp-"), lab.history.certificate_path(number).name)
    reprint(lab, number, path)
    return path


def reprint(lab: Lab, number: str, path: Path) -> None:
    write_output(path, stored_pdf(lab, number))


def _standing_of(lab: Lab, request: LotRequest, fruit: Session) -> tuple[Certificate, Standing]:
    require_for_fruit(request.calibration)
    part = certify(fruit, request.lot, request.calibration, request.limits)
    holds = holds_on(lab, [request.calibration], distinct(part.fruit[Point]["instrument"]))
    holds += contradictions(lab, [request.calibration], part.fruit)
    from_lab = lab_values(lab.history, request.calibration.target, part.fruit)
    found = standing(
        [Criterion(request.calibration, request.limits)],
        [part.results],
        [from_lab],
        holds,
        MIN_FRUIT,
    )
    return replace(part, judgement=found.judgements[0]), found


def _elsewhere(lab: Lab, lot: str, own: Session) -> list[Message]:
    (fruit,) = lab.index.fruit_of([name_key(lot)]).values()
    ids = set(own[Fruit]["id"])
    others = [one for one in fruit if one.is_included and one.id not in ids]
    note = Message(
        "fruit_elsewhere",
        "The lab knows {count} other fruit of this lot, in {sessions}. A certificate counts them "
        "too.",
        count=len(others),
        sessions=short_list(dict.fromkeys(Path(one.place).name for one in others)),
    )
    return [note] if others and lot.strip() else []


def _same_as_issued(record: LotRecord, part: Certificate) -> Certificate | None:
    """Return it under the lot's last number, if that was issued with these very figures."""
    if not (record.certificate and record.certificate.number):
        return None
    numbered = replace(part, number=record.certificate.number)
    wanted = _comparable(numbered.facts)
    is_same = any(_comparable(one) == wanted for one in record.certificate.details["parts"])
    return numbered if is_same else None


def _comparable(facts: dict[str, object]) -> str:
    """The last bits of a mean depend on the order of its fruit."""
    kept = {name: value for name, value in facts.items() if name not in ("lot", "property", "unit")}
    return json.dumps(
        {n: f"{v:.9g}" if isinstance(v, float) else v for n, v in kept.items()}, sort_keys=True
    )


def _certified_otherwise(record: LotRecord) -> list[Message]:
    if not record.certificate:
        return []
    note = Message(
        "certified_otherwise",
        "These are not the figures of the lot's certificate {number}, whose decision was: "
        "{decision}.",
        number=record.certificate.number,
        decision=DECISIONS[record.certificate.details["decision"]],
    )
    return [note]


def quick_look(lab: Lab, request: LotRequest) -> tuple[Certificate, list[Message]]:
    """Return the decision on this one session's fruit. It has a number only if it was issued."""
    session = lab.read(request.session)
    part, found = _standing_of(lab, request, session)
    notes = list(found.holds)

    def consult(_: object) -> None:
        nonlocal part
        sessions.refresh(lab)
        notes.extend(_elsewhere(lab, request.lot, session))
        record = lab.register.lot(request.lot)
        part = _same_as_issued(record, part) or part
        if not part.number:
            notes.extend(_certified_otherwise(record))

    problems = lab.remember(consult)
    return part, notes + problems


def _superseding(record: LotRecord) -> list[Message]:
    if not record.certificate:
        return []
    note = Message(
        "supersedes",
        "This supersedes certificate {number}, whose decision was: {decision}.",
        number=record.certificate.number,
        decision=DECISIONS[record.certificate.details["decision"]],
    )
    return [note]


def issue(
    lab: Lab,
    who: Actor,
    request: LotRequest,
    draw: Draw,
    *,
    pdf: Path | None = None,
    dispute: Path | None = None,
) -> tuple[Certificate, list[Message]]:
    """Certify all of a lot's fruit by one calibration, and write the PDF, the dispute file or both.

    The same figures again get the same number. Any others supersede the last certificate by name.
    """
    require_lot_name(request.lot)
    for path in filter(None, (pdf, dispute)):
        require_safe_output(path)
    if pdf and dispute and pdf.resolve() == dispute.resolve():
        raise InputError("same_output", "The certificate and the dispute file need a name each.")
    session = lab.read(request.session)
    # The session must have the lot itself.
    certify(session, request.lot, request.calibration, request.limits)
    sessions.enter(lab, [request.session])
    fruit = current_fruit(lab, request.lot, thoroughly=True) or session
    part, found = _standing_of(lab, request, fruit)
    record = lab.register.lot(request.lot)
    notes = [*_elsewhere(lab, request.lot, session), *found.holds]
    issued = _same_as_issued(record, part)
    if not (issued and lab.history.certificate_path(issued.number).exists()):
        require_open(record)
        if record.product:
            raise InputError(
                "lot_has_product",
                "The lot {lot} is of the product '{product}', and is certified by closing it.",
                lot=record.name,
                product=record.product,
            )
        require_manager(lab.register, who)  # the limits are the caller's own
        if found.decision is PASS:
            sessions.require_all_seen(lab)
        lab.history.add(request.calibration, who.name)
        certificate = lot_certificate(lab, who, record, None, fruit, found)
        record_certificate(lab, record, certificate, draw(certificate), Happening.ISSUED)
        (issued,) = certificate.parts
        notes += _superseding(record)
        notes += lab.append(
            request.session, lambda _: [certificate.parts[0].as_event(who.name)]
        ).notes
    content = stored_pdf(lab, issued.number)
    if pdf:
        write_output(pdf, content)
    if dispute:
        from nirapp.tasks.lots.dispute import dispute_bytes

        write_output(dispute, dispute_bytes(issued, content, lab.history))
    return issued, notes


def write_dispute_file(lab: Lab, lot: str, property_name: str, path: Path) -> None:
    """Pack what lies behind one property of the lot's last certificate; by default its first."""
    from nirapp.tasks.lots.dispute import dispute_bytes

    require_safe_output(path)
    record, fruit = lab.register.lot(lot), current_fruit(lab, lot, thoroughly=True)
    issued = None
    for facts in record.certificate.details["parts"] if record.certificate and fruit else ():
        if fruit and not issued and name_key(property_name) in ("", name_key(facts["property"])):
            calibration = lab.history.calibration(facts["calibration"])
            limits = Limits(facts["limit_low"], facts["limit_high"])
            part = certify(fruit, record.name, calibration, limits, rule=facts["rule"])
            issued = _same_as_issued(record, part.as_decided(facts["decision"]))
    if not issued:
        raise InputError(
            "no_current_certificate",
            "The lot {lot} has no certificate of its fruit as they now are.",
            lot=record.name,
        )
    write_output(path, dispute_bytes(issued, stored_pdf(lab, issued.number), lab.history))
