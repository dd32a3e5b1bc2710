"""A session's oven determinations, each with its weighings and what is known of its fruit."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nirapp.records.rows import Fruit, Member, ReferenceValue, Result, Weighing
from nirapp.records.session import Session
from nirapp.records.subsets import referenced_fruit, used_references
from nirapp.records.verdicts import Verdict


@dataclass(frozen=True)
class Dish:
    path: Path
    reference: ReferenceValue
    samples: tuple[str, ...]
    weighings: tuple[Weighing, ...]
    is_used: bool  # or else its fruit were undone or excluded
    lots: tuple[str, ...]
    reading: float  # the mean of what the bench gave for its fruit; NaN if nothing

    def grams(self, kind: str) -> list[float]:
        return [weighing.grams for weighing in self.weighings if weighing.kind == kind]

    def to_json(self) -> str:
        weighings = [vars(one) for one in self.weighings]
        cells = (self.samples, weighings, self.is_used, self.lots, self.reading)
        return json.dumps([vars(self.reference), *cells])

    @classmethod
    def from_json(cls, path: Path, text: str) -> "Dish":
        reference, samples, weighings, is_used, lots, reading = json.loads(text)
        rows = tuple(Weighing(**one) for one in weighings)
        return cls(
            path, ReferenceValue(**reference), tuple(samples), rows, is_used, tuple(lots), reading
        )


def dishes(session: Session, path: Path, *, finished: bool = False) -> list[Dish]:
    """Return the pending determinations, or else the finished ones that were weighed here."""
    values = session[ReferenceValue].where(excluded="")
    values = values.take(np.isnan(values["value"]) != finished)
    weighings: dict[str, list[Weighing]] = defaultdict(list)
    for weighing in session[Weighing].where(excluded=""):
        weighings[weighing.reference].append(weighing)
    values = values.take(np.array([id_ in weighings for id_ in values["id"]], dtype=bool))
    if not len(values):
        return []
    members = session[Member].take(values.positions(session[Member]["reference"]) >= 0)
    fruit: dict[str, list[Fruit]] = defaultdict(list)
    for member in members:
        fruit[member.reference].append(session[Fruit].row(member.fruit))
    results = session[Result].take(session[Result]["verdict"] != Verdict.REJECTED)
    readings = dict(
        zip(
            zip(results["fruit"], results["property"], strict=True),
            results["predicted"],
            strict=True,
        )
    )
    used, found = used_references(session), []
    for value in values:
        own = fruit[value.id]
        read = [readings.get((one.id, value.property), math.nan) for one in own]
        found.append(
            Dish(
                path=path,
                reference=value,
                samples=tuple(one.sample for one in own),
                weighings=tuple(weighings[value.id]),
                is_used=value.id in used,
                lots=tuple(dict.fromkeys(one.lot for one in own if one.lot)),
                reading=float(np.mean(read)) if read else math.nan,
            )
        )
    return found


def rejected_without_value(session: Session) -> list[str]:
    """Return the ids of the rejected fruit, which are offered to the oven."""
    rejected = set(session[Result].where(verdict=Verdict.REJECTED)["fruit"])
    wanted, fruit = rejected - referenced_fruit(session), session[Fruit].where(excluded="")
    return [label for id_, label in zip(fruit["id"], fruit["sample"], strict=True) if id_ in wanted]


def moisture(dish: float, wet: float, dry: float) -> float:
    """Return % moisture on a wet basis, from weights that include the dish."""
    return 100 * (wet - dry) / (wet - dish)
