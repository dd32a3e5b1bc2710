"""The product and the lot at the bench, and the decision so far."""

from collections.abc import Sequence

from nirapp.messages import Message
from nirapp.records.labels import name_key
from nirapp.records.register import Product
from nirapp.records.rows import Point, Result
from nirapp.tasks.bench.ledger import Ledger, Measured
from nirapp.tasks.lab import Lab
from nirapp.tasks.lab_checks import LabValues, lab_values
from nirapp.tasks.lots.decision import MIN_FRUIT, lot_results, require_plausible
from nirapp.tasks.lots.products import Criterion
from nirapp.tasks.lots.standing import Standing, contradictions, current_fruit, holds_on, standing


class LotDesk:
    """Keeps the lot's results, so that the cost of a fruit does not grow with the lab."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._key: object = None  # what the results were computed from
        self._lot, self._results = "", list[list[Result]]()
        self._from_lab: list[LabValues] = []
        self._instruments: list[str] = []
        self._contradictions: list[Message] = []
        self._holds: list[Message] | None = None

    def forget(self) -> None:
        """Call when anything else may have changed the lab."""
        self._key = None

    def add(self, measured: Measured) -> None:
        self._holds = None  # another program may have raised an alarm
        if name_key(measured.fruit.lot) == self._lot and len(measured.results) == len(
            self._results
        ):
            for results, result in zip(self._results, measured.results, strict=True):
                results.append(result)

    def standing(
        self,
        lot: str,
        criteria: Sequence[Criterion],
        product: Product | None,
        ledger: Ledger | None,
        serial: str,
    ) -> Standing:
        for calibration, limits in criteria:
            require_plausible(limits, calibration)
        calibrations = [one.calibration for one in criteria]
        key = (
            lot,
            [one.id for one in calibrations],
            ledger,
            ledger and ledger.session.revision,
            serial,
        )
        if key != self._key:
            # Fruit that name no lot belong together only within their session.
            fruit = (
                current_fruit(self._lab, lot)
                if lot
                else ledger.session.snapshot()
                if ledger
                else None
            )
            self._results = [lot_results(fruit, lot, one) if fruit else [] for one in calibrations]
            history = self._lab.history
            self._from_lab = [lab_values(history, one.target, fruit) for one in calibrations]
            self._instruments = list({serial, *(fruit[Point]["instrument"] if fruit else ())})
            self._contradictions = contradictions(self._lab, calibrations, fruit if lot else None)
            self._lot, self._key, self._holds = name_key(lot), key, None
        if self._holds is None:
            self._holds = holds_on(self._lab, calibrations, self._instruments)
        holds = self._holds + self._contradictions
        return standing(
            criteria, self._results, self._from_lab, holds, product.fruit if product else MIN_FRUIT
        )
