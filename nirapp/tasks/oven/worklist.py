"""The oven worklist: the dishes that are drying, and the fruit that should be."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from chemometrics.arrays import Floats
from nirapp.messages import InputError, short_list
from nirapp.records.rows import Fruit, Member, ReferenceValue, Result, Weighing
from nirapp.records.session import Session
from nirapp.records.subsets import referenced_fruit, used_references
from nirapp.records.verdicts import Verdict
from nirapp.tasks.lab import Lab
from nirapp.tasks.oven.coverage import finished_values


@dataclass(frozen=True)
class Dish:
    """A determination that is still in the oven."""

    path: Path
    reference: ReferenceValue
    samples: tuple[str, ...]
    weighings: tuple[Weighing, ...]
    is_used: bool  # or else its fruit were undone or excluded

    def grams(self, kind: str) -> list[float]:
        return [weighing.grams for weighing in self.weighings if weighing.kind == kind]


def dishes(session: Session, path: Path, *, finished: bool = False) -> list[Dish]:
    """Return the pending determinations, or else the finished ones that were weighed here."""
    values = session[ReferenceValue].where(excluded="")
    values = values.take(np.isnan(values["value"]) != finished)
    weighings: dict[str, list[Weighing]] = defaultdict(list)
    for weighing in session[Weighing].where(excluded=""):
        weighings[weighing.reference].append(weighing)
    values = values.take(np.array([id_ in weighings for id_ in values["id"]], dtype=bool))
    members = session[Member].take(values.positions(session[Member]["reference"]) >= 0)
    labels = session[Fruit]["sample"][session[Fruit].positions(members["fruit"])]
    samples: dict[str, list[str]] = defaultdict(list)
    for reference, label in zip(members["reference"], labels, strict=True):
        samples[reference].append(label)
    used = used_references(session)
    return [
        Dish(path, v, tuple(samples[v.id]), tuple(weighings[v.id]), v.id in used) for v in values
    ]


def find_dish(among: Sequence[Dish], name: str) -> Dish:
    """Return the pending dish of this name, or else the last finished one."""
    named = [dish for dish in among if dish.reference.dish.casefold() == name.strip().casefold()]
    if len(pending := [dish for dish in named if math.isnan(dish.reference.value)]) > 1:
        raise InputError(
            "dish_twice",
            "More than one dish '{dish}' is in the oven ({owners}). Select the right one, or give "
            "only its session.",
            dish=name,
            owners=short_list(
                f"{short_list(dish.samples, 2)} in {dish.path.name}" for dish in pending
            ),
        )
    if named:
        return (pending or named)[-1]
    raise InputError("unknown_dish", "No dish '{dish}' is in the oven.", dish=name)


def rejected_without_value(session: Session) -> list[str]:
    """Return the ids of the rejected fruit, which are offered to the oven."""
    verdicts = dict(zip(session[Result]["fruit"], session[Result]["verdict"], strict=True))
    sent, fruit = referenced_fruit(session), session[Fruit].where(excluded="")
    return [
        label
        for id_, label in zip(fruit["id"], fruit["sample"], strict=True)
        if verdicts.get(id_) == Verdict.REJECTED and id_ not in sent
    ]


@dataclass(frozen=True)
class Worklist:
    """What one session has in the oven, and has had."""

    pending: list[Dish]
    finished: list[Dish]
    rejected: list[str]  # ids of fruit that are worth an oven value
    values: Floats


def worklist(lab: Lab, path: Path) -> Worklist:
    session = lab.read(path)
    return Worklist(
        dishes(session, path),
        dishes(session, path, finished=True),
        rejected_without_value(session),
        finished_values(session),
    )
