"""A lot's certificate: its figures, and the number that they are issued under."""

import json
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from nirapp.messages import InputError, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.rows import Event, Fruit, Result
from nirapp.records.session import Session
from nirapp.records.subsets import in_lot
from nirapp.tasks.control_chart import oven_checks
from nirapp.tasks.lots import decision
from nirapp.tasks.lots.decision import (
    Judgement,
    Limits,
    judge,
    lot_results,
    require_plausible,
)


@dataclass(frozen=True)
class Certificate:
    number: str
    issued: str
    issued_by: str
    lot: str
    calibration: Calibration
    fruit: Session  # the lot's, excluded ones too
    results: list[Result]
    judgement: Judgement
    rule: int  # the version of the decision rule
    is_issued: bool  # under this number, with these very figures

    @property
    def facts(self) -> dict[str, Any]:
        judgement = self.judgement
        return {
            "lot": self.lot,
            "simulated": self.fruit.simulated or self.calibration.simulated,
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
            "calibration": self.calibration.id,
            "checksum": self.calibration.checksum,
            "certificate": self.number,
            "rule": self.rule,
        }

    @property
    def oven_errors(self) -> list[float]:
        """Predicted less reference, for the lot's fruit that have a comparable value."""
        try:
            checks = oven_checks(self.calibration, self.fruit, self.fruit[Fruit]["id"])
        except InputError as problem:
            if problem.code != "other_method":
                raise
            return []
        return [check.error for check in checks if check.error is not None]

    def as_event(self) -> Event:
        return Event(kind="certificate", who=self.issued_by, details=json.dumps(self.facts))


def certify(
    session: Session,
    lot: str,
    calibration: Calibration,
    limits: Limits,
    who: str = "",
    rule: int | None = None,
) -> Certificate:
    """Return the certificate that was issued with these figures, or else the next one.

    `rule` is the version of the decision rule, by default today's.
    """
    rule = rule or decision.CURRENT_RULE
    require_plausible(limits, calibration)
    results = lot_results(session, lot, calibration)
    if not results:
        raise InputError(
            "empty_lot",
            "The session has no fruit in the lot '{lot}'. Its lots: {lots}.",
            lot=lot,
            lots=short_list(filter(None, dict.fromkeys(session[Fruit]["lot"]))),
        )
    fruit = in_lot(session, lot)
    serial = len(session[Event].where(kind="certificate")) + 1
    certificate = Certificate(
        number=f"{session.id[:8].upper()}-{serial:03}",
        issued=date.today().isoformat(),
        issued_by=who,
        lot=lot,
        calibration=calibration,
        fruit=fruit,
        results=results,
        judgement=judge(results, calibration, limits, rule),
        rule=rule,
        is_issued=False,
    )
    for event in fruit[Event]:
        number = json.loads(event.details)["certificate"]
        earlier = replace(
            certificate, number=number, issued=event.time[:10], issued_by=event.who, is_issued=True
        )
        if earlier.as_event().details == event.details:
            return earlier
    return certificate
