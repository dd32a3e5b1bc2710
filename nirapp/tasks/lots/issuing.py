"""Issuing a lot's certificate, alone or inside a dispute file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from nirapp.messages import InputError, Message
from nirapp.records.calibration import Calibration
from nirapp.records.rows import Row
from nirapp.records.session import Session
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.certificate import Certificate, certify
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.outputs import require_safe_output, write_output
from nirapp.tasks.predict import require_for_fruit


class LotRequest(NamedTuple):
    session: Path
    lot: str
    calibration: Calibration
    limits: Limits


def draft_certificate(lab: Lab, who: Actor, request: LotRequest) -> Certificate:
    """Return the decision, and the certificate that would be issued. Nothing is written."""
    return _certified(lab.read(request.session), who, request)


def _certified(session: Session, who: Actor, request: LotRequest) -> Certificate:
    require_for_fruit(request.calibration)
    return certify(session, request.lot, request.calibration, request.limits, who.name)


def require_lot_name(lot: str) -> None:
    if not lot.strip():
        raise InputError("no_lot", "A certificate is for a lot. Enter its name first.")


def issue(
    lab: Lab,
    who: Actor,
    request: LotRequest,
    draw: Callable[[Certificate], bytes],
    *,
    pdf: Path | None = None,
    dispute: Path | None = None,
) -> tuple[Certificate, list[Message]]:
    """Record the certificate in its session, and write its PDF, its dispute file or both.

    `draw` makes the PDF. The number is recorded before any file appears, so that none is issued
    twice; the same figures again get the same number.
    """
    require_lot_name(request.lot)
    for path in filter(None, (pdf, dispute)):
        require_safe_output(path)
    if pdf and dispute and pdf.resolve() == dispute.resolve():
        raise InputError("same_output", "The certificate and the dispute file need a name each.")
    drawn: list[tuple[Certificate, bytes]] = []

    def number(session: Session) -> list[Row]:
        certificate = _certified(session, who, request)
        rows: list[Row] = [] if certificate.is_issued else [certificate.as_event()]
        issued = replace(certificate, fruit=certificate.fruit.with_rows(rows), is_issued=True)
        drawn.append((issued, draw(issued)))
        return rows

    notes = lab.append(request.session, number).notes
    ((certificate, content),) = drawn
    # So that a later certificate can be saved under the same file name without loss.
    notes += lab.remember(lambda history: history.keep_certificate(certificate.number, content))
    if pdf:
        write_output(pdf, content)
    if dispute:
        from nirapp.tasks.lots.dispute import dispute_bytes

        write_output(dispute, dispute_bytes(certificate, content, lab.history))
    return certificate, notes
