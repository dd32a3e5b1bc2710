"""The register of lots, as a list to search."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from nirapp.messages import Message, Problem
from nirapp.records.history import Kind
from nirapp.records.index import IndexedFruit, LotEntry, LotFilter
from nirapp.records.labels import name_key
from nirapp.records.register import Change, LotRecord, Product
from nirapp.records.times import seconds, stored_time
from nirapp.tasks import sessions
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.certificate import judgement_facts
from nirapp.tasks.lots.decision import UNJUDGED
from nirapp.tasks.lots.lims import send_waiting
from nirapp.tasks.lots.products import criteria_of
from nirapp.tasks.lots.release import judged
from nirapp.tasks.lots.rows import Row, certified_rows, csv_lines, property_row
from nirapp.tasks.lots.standing import failed_checks, holds_on, lot_fruit

__all__ = ["Change", "LotFilter"]  # the faces name these, but never the records themselves

TREND_LOTS = 60


class Listed(NamedTuple):
    decision: str  # of the whole lot
    rows: list[Row]


def _basis(lab: Lab, product: Product) -> str:
    calibrations = (one.calibration for one in criteria_of(lab, product))
    holds, failed = len(holds_on(lab, calibrations, ())), sorted(failed_checks(lab))
    # Either may settle a lot that its own lab values contradict.
    settled = [lab.history.latest(kind) for kind in (Kind.CHARTED, Kind.METHOD)]
    return f"{product.version} {holds} {failed} {settled}"


def _open_lot(
    lab: Lab, record: LotRecord, fruit: Sequence[IndexedFruit], product: Product | None
) -> Listed:
    times = [one.time for one in fruit if one.is_included]
    about = {
        "lot": record.name if record.events else fruit[0].lot,
        "product": record.product,
        "supplier": record.supplier,
        "first": times[0] if times else "",
        "last": times[-1] if times else "",
        "state": "open",
        "certificate": "",
    }
    if product:
        found = judged(lab, record.name, product, lot_fruit(lab, record.name))
        pairs = zip(found.criteria, found.judgements, strict=True)
        parts = [
            judgement_facts(one) | {"property": own.calibration.target.property}
            for own, one in pairs
        ]
        return Listed(found.decision.code, [property_row(about, facts) for facts in parts])
    if issued := record.certificate:
        about["certificate"] = issued.number or ""
        return Listed(
            issued.details["decision"],
            [property_row(about, one) for one in issued.details["parts"]],
        )
    unjudged = {"n_accepted": len(times), "property": "", "decision": UNJUDGED.code}
    return Listed(UNJUDGED.code, [property_row(about, unjudged)])


def _entry(key: str, record: LotRecord, listed: Listed, basis: str) -> LotEntry:
    last = listed.rows[0]["last"]
    # One that has only been started comes first.
    when = max(seconds(stored_time(last)), 0.0) if last else 1e18 if basis else 0.0
    product, supplier = name_key(record.product), name_key(record.supplier)
    rows = json.dumps(listed)
    return LotEntry(
        key,
        product,
        record.supplier,
        supplier,
        last,
        when,
        listed.decision,
        basis,
        rows,
        csv_lines(listed.rows),
    )


def refresh_lots(lab: Lab) -> list[Message]:
    """Bring the list up to date, at a cost that depends only on what has changed."""
    notes = sessions.refresh(lab) + send_waiting(lab)
    products, bases = lab.register.products(), dict[str, str]()

    def basis_of(product_key: str) -> str:
        if product_key not in bases:
            bases[product_key] = _basis(lab, products[product_key])
        return bases[product_key]

    names, last_event = lab.register.lots_changed_after(lab.index.last_lot_event)
    keys = {*map(name_key, names), *lab.index.stale_lots()}
    keys |= {
        key for key, product, basis in lab.index.undecided_lots() if basis != basis_of(product)
    }
    if not keys:
        return notes
    entries, fruit = [], lab.index.fruit_of(keys)
    for key, record in lab.register.lots(keys).items():
        product = products.get(name_key(record.product))
        if record.is_closed and record.certificate:
            closed = Listed(
                record.certificate.details["decision"], certified_rows(record.certificate)
            )
            entries.append(_entry(key, record, closed, ""))
        elif record.events or fruit[key]:
            try:
                basis = basis_of(name_key(record.product)) if product else ""
                listed = _open_lot(lab, record, fruit[key], product)
            except Problem as problem:  # it is tried again next time
                notes.append(problem)
                basis, listed = (
                    "?",
                    _open_lot(lab, record._replace(certificate=None), fruit[key], None),
                )
            entries.append(_entry(key, record, listed, basis))
    lab.index.put_lots(keys, entries, last_event)
    return notes


def lots_as_csv(lab: Lab, wanted: LotFilter) -> tuple[str, list[Message]]:
    """Return the lines of the lots, oldest first, without their heading."""
    notes = refresh_lots(lab)
    return "".join(reversed(lab.index.lots("lines", wanted))), notes


def last_lots(lab: Lab, wanted: LotFilter, limit: int) -> list[Listed]:
    """Return them newest first, as `refresh_lots` has left them."""
    return [Listed(*json.loads(text)) for text in lab.index.lots("rows", wanted, limit)]


def trend(lab: Lab, row: Row) -> list[Row]:
    """Return this property in the supplier's last lots of this product, oldest first."""
    alike = last_lots(lab, LotFilter(product=row["product"], supplier=row["supplier"]), TREND_LOTS)
    rows = (one for lot in reversed(alike) for one in lot.rows if one["mean"] is not None)
    same = ("property", "supplier", "product")
    return [one for one in rows if all(name_key(one[name]) == name_key(row[name]) for name in same)]


def known_suppliers(lab: Lab) -> list[str]:
    return lab.index.suppliers() if lab.index.is_built() else []


def audit_trail(lab: Lab, since: str = "", limit: int = -1) -> list[Change]:
    sessions.refresh(lab)  # corrections are recorded in their sessions first
    return lab.register.audit_trail(since, limit)
