"""A lot's certificate: its figures, and the number that they are issued under."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from nirapp.messages import InputError, Message, render, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.index import Departure
from nirapp.records.register import LotRecord, Product
from nirapp.records.rows import Event, Fruit, Result
from nirapp.records.session import Session
from nirapp.records.subsets import in_lot
from nirapp.records.times import seconds, stored_time
from nirapp.tasks.lab_checks import comparable_checks
from nirapp.tasks.lots import decision
from nirapp.tasks.lots.decision import (
    CONTRADICTED,
    DECISIONS,
    HELD,
    MORE,
    PASS,
    Judgement,
    Limits,
    judge,
    lot_results,
    require_plausible,
)


def judgement_facts(judgement: Judgement) -> dict[str, Any]:
    return {
        "n_accepted": len(judgement.values),
        "n_caution": judgement.cautions,
        "n_rejected": judgement.rejected,
        "mean": judgement.mean,
        "lower": judgement.mean - judgement.half_width,
        "upper": judgement.mean + judgement.half_width,
        "limit_low": judgement.limits.low,
        "limit_high": judgement.limits.high,
        "share_over": judgement.share_over,
        "decision": judgement.decision.code,
    }


@dataclass(frozen=True)
class Certificate:
    """What is certified of one property."""

    number: str  # empty until it is issued
    lot: str
    calibration: Calibration
    fruit: Session  # the lot's, excluded ones too
    results: list[Result]
    judgement: Judgement
    rule: int  # the version of the decision rule

    @property
    def facts(self) -> dict[str, Any]:
        return {
            "lot": self.lot,
            "simulated": self.fruit.simulated or self.calibration.simulated,
            **judgement_facts(self.judgement),
            "calibration": self.calibration.id,
            "checksum": self.calibration.checksum,
            "certificate": self.number,
            "rule": self.rule,
        }

    def as_decided(self, code: str) -> "Certificate":
        """Return it with a pass held back as it was, by what the fruit themselves do not show."""
        if self.judgement.decision is PASS and code in (HELD.code, MORE.code, CONTRADICTED.code):
            return replace(self, judgement=replace(self.judgement, decision=DECISIONS[code]))
        return self

    @property
    def oven_errors(self) -> list[float]:
        """Predicted less reference, for the lot's fruit that have a comparable value."""
        checks = comparable_checks(self.calibration, self.fruit, self.fruit[Fruit]["id"])
        return [one.error for one in checks if one.error is not None and not one.procedure]

    def as_event(self, who: str) -> Event:
        return Event(kind="certificate", who=who, details=json.dumps(self.facts))


def _why_moved(fruit: Departure) -> Message:
    return Message(
        "moved_out", "moved to the lot {lot}: {why}", lot=fruit.lot or "-", why=fruit.why
    )


class SettledAlarm(NamedTuple):
    label: str
    who: str
    time: str
    note: str


@dataclass(frozen=True)
class LotCertificate:
    """All that the customer's page says."""

    number: str
    issued: str
    issued_by: str
    record: LotRecord  # as it was before this, with any certificate that this supersedes
    product: Product | None
    parts: Sequence[Certificate]
    decision: Message
    holds: Sequence[Message]
    alarms: Sequence[SettledAlarm]
    lab_name: str
    logo: bytes
    moved_out: Sequence[Departure] = ()

    @property
    def fruit(self) -> Session:
        """The lot's fruit. Those moved out of it are among the excluded, without their points."""
        rows = [
            Fruit(id=one.id, sample=one.sample, excluded=render(_why_moved(one)))
            for one in self.moved_out
        ]
        return self.parts[0].fruit.with_rows(rows)

    @property
    def measured(self) -> tuple[str, str]:
        """The times of the first and the last fruit that count."""
        known = filter(None, self.fruit[Fruit].where(excluded="")["time"])
        times = sorted(known, key=lambda time: seconds(stored_time(time))) or [""]
        return times[0], times[-1]

    @property
    def details(self) -> dict[str, Any]:
        """What the register freezes."""
        targets = (part.calibration.target for part in self.parts)
        return {
            "decision": self.decision.code,
            "product": self.product.name if self.product else "",
            "product_version": self.product.version if self.product else None,
            "supplier": self.record.supplier,
            "first": self.measured[0],
            "last": self.measured[1],
            "fruit": [result.fruit for result in self.parts[0].results],
            "moved_out": [one.id for one in self.moved_out],
            "supersedes": self.record.certificate and self.record.certificate.number,
            "parts": [
                part.facts | {"property": target.property, "unit": target.unit}
                for part, target in zip(self.parts, targets, strict=True)
            ],
        }


def certify(
    session: Session,
    lot: str,
    calibration: Calibration,
    limits: Limits,
    *,
    number: str = "",
    rule: int | None = None,
) -> Certificate:
    """Return what can be certified of these fruit.

    `rule` is the version of the decision rule, by default today's.
    """
    if rule is None:  # what was issued must be reproduced, even with a limit that is now refused
        require_plausible(limits, calibration)
    rule = rule or decision.CURRENT_RULE
    results = lot_results(session, lot, calibration)
    if not results:
        raise InputError(
            "empty_lot",
            "The session has no fruit in the lot '{lot}'. Its lots: {lots}.",
            lot=lot,
            lots=short_list(filter(None, dict.fromkeys(session[Fruit]["lot"]))),
        )
    judgement = judge(results, calibration, limits, rule)
    return Certificate(number, lot, calibration, in_lot(session, lot), results, judgement, rule)
