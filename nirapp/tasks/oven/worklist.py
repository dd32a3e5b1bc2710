"""The oven worklist: wet weights at the bench, dry weights later, and the moisture they give."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nirapp.messages import InputError, Message, some
from nirapp.records.journal import SessionWriter
from nirapp.records.rows import Fruit, Member, ReferenceValue, Result, Row, Weighing
from nirapp.records.session import Session, edit
from nirapp.records.subsets import referenced_fruit, used_references
from nirapp.tasks.predict import REJECTED

PROPERTY = "moisture"
MAX_GRAMS = 10_000.0
MAX_PLAUSIBLE = 95.0  # % moisture; more is a slipped decimal mark
MAX_REGAIN = 0.02  # of the wet sample; a drying sample that gains more was mistyped


@dataclass(frozen=True)
class Method:
    name: str
    basis: str
    tolerance_g: float | None  # between the last two dry weighings; None for a fixed time
    procedure: Message


METHODS = {
    "105c": Method(
        "oven at 105 °C to constant weight",
        "whole fruit, wet basis",
        0.002,
        Message(
            "procedure_105",
            "4 h at 105 °C, then 30 min at a time until two weighings differ by 2 mg or less.",
        ),
    ),
    "vacuum-70c": Method(
        "vacuum oven at 70 °C, fixed time",
        "minced flesh, wet basis",
        None,
        Message(
            "procedure_70",
            "Minced flesh at 70 °C under vacuum for your procedure's fixed time; one dry weighing.",
        ),
    ),
}
_BY_NAME = {method.name: method for method in METHODS.values()}


def moisture(dish: float, wet: float, dry: float) -> float:
    """Return % moisture on a wet basis, from weights that include the dish."""
    return 100 * (wet - dry) / (wet - dish)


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
            owners=some(f"{some(dish.samples, 2)} in {dish.path.name}" for dish in pending),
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
        if verdicts.get(id_) == REJECTED and id_ not in sent
    ]


def fruit_ids(session: Session, samples: Sequence[str]) -> list[str]:
    fruit = session[Fruit].where(excluded="")
    known = dict(zip((label.casefold() for label in fruit["sample"]), fruit["id"], strict=True))
    unknown = [label for label in samples if label.casefold() not in known]
    if unknown or not samples:
        raise InputError(
            "unknown_fruit", "The session has no fruit with the id {ids}.", ids=some(unknown)
        )
    return list(dict.fromkeys(known[label.casefold()] for label in samples))


def put_in(
    writer: SessionWriter,
    samples: Sequence[str],
    dish: str,
    grams: tuple[float, float],
    method: Method,
    operator: str = "",
    elsewhere: Sequence[Dish] = (),
) -> None:
    """Record a dish's empty and wet weights.

    Several samples make one value for the group; a second dish of a sample makes a duplicate.
    """
    session, (empty, wet) = writer.snapshot(), grams
    members = fruit_ids(session, samples)
    if not dish:
        raise InputError("no_dish", "Enter the dish number.")
    for other in [*dishes(session, writer.path), *elsewhere]:
        if other.reference.dish.casefold() == dish.casefold():
            raise InputError(
                "dish_in_use",
                "Dish {dish} is still in the oven with {samples}. Use another, or finish that one.",
                dish=dish,
                samples=some(other.samples),
            )
    if not 0 <= empty < wet <= MAX_GRAMS:
        raise InputError(
            "bad_wet_weight",
            "The wet weight with the dish ({wet:g} g) must be more than the empty dish "
            "({empty:g} g), and at most {most:g} g.",
            wet=wet,
            empty=empty,
            most=MAX_GRAMS,
        )
    value = ReferenceValue(
        property=PROPERTY,
        unit="%",
        method=method.name,
        basis=method.basis,
        dish=dish,
        operator=operator,
    )
    weighings = [
        Weighing(reference=value.id, kind=kind, grams=weight, operator=operator)
        for kind, weight in (("dish", empty), ("wet", wet))
    ]
    writer.append([value, *weighings, *(Member(reference=value.id, fruit=id_) for id_ in members)])


def weigh_dry(writer: SessionWriter, dish: Dish, grams: float, operator: str = "") -> Message:
    """Record a dry weight, apply the method's stopping rule, and say what to do next."""
    (empty,) = dish.grams("dish")
    (wet,) = dish.grams("wet")
    earlier = dish.grams("dry")
    if not empty < grams < wet:
        raise InputError(
            "bad_dry_weight",
            "The dry weight with the dish must lie between the empty dish ({empty:g} g) and the "
            "wet weight ({wet:g} g), not {grams:g} g.",
            empty=empty,
            wet=wet,
            grams=grams,
        )
    value = moisture(empty, wet, grams)
    if value > MAX_PLAUSIBLE:
        raise InputError(
            "implausible",
            "That would be {value:.1f} % moisture. Check it; if the wet weight ({wet:g} g) was "
            "mistyped, take the dish back and enter it again.",
            value=value,
            wet=wet,
        )
    if earlier and grams - earlier[-1] > MAX_REGAIN * (wet - empty):
        raise InputError(
            "regained",
            "{grams:g} g is well above the last dry weight ({last:g} g). Check the dish, "
            "or take back the last weighing if it was mistyped.",
            grams=grams,
            last=earlier[-1],
        )
    reference, tolerance = dish.reference, _BY_NAME[dish.reference.method].tolerance_g
    rows: list[Row] = [Weighing(reference=reference.id, kind="dry", grams=grams, operator=operator)]
    if tolerance is None or (earlier and round(abs(grams - earlier[-1]), 7) <= tolerance):
        writer.append([*rows, edit(reference, "value", value, operator, "dried")])
        return Message(
            "dried",
            "Dish {dish} is done: {value:.2f} % moisture.",
            dish=reference.dish,
            value=value,
        )
    writer.append(rows)
    return Message(
        "dry_again",
        "Dish {dish} is not at constant weight yet. Dry it again and weigh it once more.",
        dish=reference.dish,
    )


def take_back(writer: SessionWriter, dish: Dish, operator: str = "") -> Message:
    """Withdraw the last dry weighing, or the whole dish if it has none."""
    why, last = "taken back", dish.weighings[-1]
    rows = [edit(last if last.kind == "dry" else dish.reference, "excluded", why, operator, why)]
    if not math.isnan(dish.reference.value):
        rows.append(edit(dish.reference, "value", math.nan, operator, why))
    writer.append(rows)
    if last.kind != "dry":
        return Message(
            "dish_taken_back",
            "Dish {dish} was taken back. Enter it again if a weight was mistyped.",
            dish=dish.reference.dish,
        )
    return Message(
        "taken_back",
        "The dry weight {grams:.4f} g of dish {dish} was taken back.",
        grams=last.grams,
        dish=dish.reference.dish,
    )
