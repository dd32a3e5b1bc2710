"""Starting, closing and reopening lots."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from chemometrics.translatable import N_
from nirapp.messages import InputError, Message
from nirapp.records.history import Kind
from nirapp.records.labels import following, name_key
from nirapp.records.register import Happening, LotEvent, LotRecord, Product, audit_line
from nirapp.records.rows import Point
from nirapp.records.session import Session
from nirapp.records.times import now
from nirapp.tasks import sessions
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.lab_checks import lab_values
from nirapp.tasks.lots.decision import PASS, lot_results
from nirapp.tasks.lots.issuing import (
    Draw,
    lot_certificate,
    record_certificate,
    require_open,
    stored_pdf,
)
from nirapp.tasks.lots.lims import send_waiting
from nirapp.tasks.lots.products import criteria_of, product_named, require_name
from nirapp.tasks.lots.standing import Standing, contradictions, holds_on, lot_fruit, standing
from nirapp.tasks.outputs import require_safe_output, write_output
from nirapp.tasks.people import require_manager

OFFER_CHECK = Message(
    "offer_check",
    "This is the first lot of the day, and the instrument has not been checked today.",
)


class NameInUse(InputError):
    """A known lot's name was given with another product or supplier. It may be another lot."""


class Closing(NamedTuple):
    lot: str
    standing: Standing
    number: str  # of its certificate; empty if the lot stays open
    notes: list[Message]

    @property
    def summary(self) -> Message:
        decision = self.standing.decision
        if not self.number:
            return Message(
                "stays_open",
                "The lot {lot} stays open. {decision}.",
                lot=self.lot,
                decision=decision,
            )
        return Message(
            "closed",
            "The lot {lot} is closed, with certificate {number}: {decision}.",
            lot=self.lot,
            number=self.number,
            decision=decision,
        )


def open_lot(lab: Lab, name: str) -> LotRecord | None:
    """Return the lot of this name, if it has been started with a product and is not closed."""
    record = lab.register.lot(name)
    return record if record.product and not record.is_closed else None


def unused_name(lab: Lab, last: str) -> str:
    """Return the name after the last lot's, or today's first, that no lot has."""
    name = following(last) if last else f"{date.today():%y%m%d}-01"
    while lab.register.lot(name).events or known_fruit(lab, name):
        name = following(name)
    return name


def known_fruit(lab: Lab, lot: str) -> Message | None:
    """Return a note of the fruit that the lab already has under this name, if any."""
    sessions.refresh(lab)
    (fruit,) = lab.index.fruit_of([name_key(lot)]).values()
    if not (lot.strip() and (included := [one for one in fruit if one.is_included])):
        return None
    return Message(
        "lot_continued",
        "The lot {lot} already has {count} fruit, the first from {day}. They all count.",
        lot=lot.strip(),
        count=len(included),
        day=included[0].time[:10] or "-",
    )


def _is_first_of_the_day(lab: Lab) -> bool:
    today = date.today().isoformat()
    checks = lab.history.last_entries(Kind.INSTRUMENT_CHECK)
    return not (
        lab.register.has_started_a_lot(today) or any(one.time.startswith(today) for one in checks)
    )


def described(product: str, supplier: str) -> Message:
    if not product:
        return Message("no_product", "no product")
    if not supplier:
        return Message("of_product", "the product '{product}'", product=product)
    return Message(
        "of_product_from",
        "the product '{product}' from '{supplier}'",
        product=product,
        supplier=supplier,
    )


def _name_in_use(record: LotRecord, product: str, supplier: str) -> NameInUse:
    return NameInUse(
        "lot_name_in_use",
        "There is already a lot {lot}, with {old}, but you have given {new}. If this is another "
        "lot, give it another name. To go on with that lot, give what it has, or correct it.",
        see="--same-lot",
        lot=record.name,
        old=described(record.product, record.supplier),
        new=described(product, supplier),
    )


def start_lot(
    lab: Lab,
    who: Actor,
    name: str,
    product: Product,
    supplier: str = "",
    *,
    is_same_lot: bool = False,
) -> tuple[LotRecord, list[Message]]:
    """Start a lot, or go on with an open one. A blank supplier is the one that it has.

    Raises `NameInUse` if it has another product or supplier, unless `is_same_lot` says that the
    lot's own were wrong. Correcting them needs a manager.
    """
    earlier = known_fruit(lab, name := require_name(name))
    record = lab.register.lot(name)
    require_open(record)
    supplier = require_name(supplier) if supplier.strip() else record.supplier
    notes = [earlier] if earlier else []
    is_same_product = name_key(record.product) == name_key(product.name)
    if is_same_product and name_key(supplier) == name_key(record.supplier):
        return record, notes
    is_new = not (record.product or earlier or record.certificate)
    if not (is_new or is_same_lot or (is_same_product and not record.supplier)):
        raise _name_in_use(record, product.name, supplier)
    is_correction = bool(record.product and (record.supplier or not is_same_product))
    if is_correction:
        require_manager(lab.register, who)
    if _is_first_of_the_day(lab):
        notes.append(OFFER_CHECK)
    event = LotEvent(
        name,
        Happening.STARTED,
        None,
        now(),
        who.name,
        {"product": product.name, "supplier": supplier},
    )
    old, new = (
        "; ".join(filter(None, pair))
        for pair in ((record.product, record.supplier), (product.name, supplier))
    )
    what = N_("lot corrected") if is_correction else N_("lot started")
    lab.register.add_lot_event(record, event, audit_line(who.name, what, name, old, new))
    return record.after(event), notes


def judged(lab: Lab, lot: str, product: Product, fruit: Session | None) -> Standing:
    """Return how a lot stands by this version of its product."""
    criteria = criteria_of(lab, product)
    results = [lot_results(fruit, lot, one.calibration) if fruit else [] for one in criteria]
    instruments = fruit[Point]["instrument"].tolist() if fruit else []
    calibrations = [one.calibration for one in criteria]
    holds = holds_on(lab, calibrations, instruments) + contradictions(lab, calibrations, fruit)
    from_lab = [lab_values(lab.history, one.target, fruit) for one in calibrations]
    return standing(criteria, results, from_lab, holds, product.fruit)


def _with_a_product(lab: Lab, name: str) -> LotRecord:
    if not (record := lab.register.lot(name)).product:
        raise InputError(
            "lot_without_product",
            "No lot called '{lot}' has been started with a product, so there is nothing to "
            "judge it by.",
            lot=name,
        )
    return record


def close_lot(
    lab: Lab, who: Actor, name: str, draw: Callable[[], Draw], pdf: Path | None = None
) -> Closing:
    """Decide, freeze and certify. A lot that is held, or needs more fruit, stays open.

    `draw` gives the function that makes the PDF, which is slow to load and not always needed.
    """
    if pdf:
        require_safe_output(pdf)
    notes = sessions.refresh(lab, thoroughly=True)
    require_open(record := _with_a_product(lab, name))
    product, fruit = product_named(lab, record.product), lot_fruit(lab, name)
    found = judged(lab, record.name, product, fruit)
    if not (fruit and found.may_be_closed):
        return Closing(record.name, found, "", [*notes, *found.holds])
    if found.decision is PASS:
        sessions.require_all_seen(lab)
    certificate = lot_certificate(lab, who, record, product, fruit, found)
    record_certificate(lab, record, certificate, draw()(certificate), Happening.CLOSED)
    notes += send_waiting(lab)
    if pdf:
        write_output(pdf, stored_pdf(lab, certificate.number))
    return Closing(record.name, found, certificate.number, notes)


def reopen_lot(lab: Lab, who: Actor, name: str, why: str) -> Message:
    """Its fruit stay, and its next certificate names the one that it supersedes."""
    require_manager(lab.register, who)
    record = lab.register.lot(name)
    if not (record.is_closed and record.certificate):
        raise InputError("lot_not_closed", "No closed lot is called '{lot}'.", lot=name)
    if not why.strip():
        raise InputError("no_reason", "Give a reason first. It is recorded with the change.")
    old = f"{record.certificate.details['decision']} {record.certificate.number}"
    event = LotEvent(record.name, Happening.REOPENED, None, now(), who.name, {"why": why})
    lab.register.add_lot_event(
        record, event, audit_line(who.name, "lot reopened", record.name, old, "open", why)
    )
    return Message("reopened", "The lot {lot} is open again, with its fruit.", lot=record.name)
