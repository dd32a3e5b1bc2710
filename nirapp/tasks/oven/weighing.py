"""Recording weights: wet at the bench, dry later, and taking either back."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chemometrics.translatable import N_
from nirapp.messages import InputError, Message, short_list
from nirapp.records.dishes import Dish, dishes, moisture
from nirapp.records.rows import Fruit, Member, ReferenceValue, Row, Weighing
from nirapp.records.session import Session, edit
from nirapp.records.targets import MOISTURE
from nirapp.records.times import now, seconds, stored_time
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.oven.coverage import WantedRange
from nirapp.tasks.oven.methods import Method, method_named
from nirapp.tasks.people import require_manager

MAX_GRAMS = 10_000.0
MAX_PLAUSIBLE = 95.0  # % moisture; more is a slipped decimal mark
MIN_DRYING_MINUTES = 15
MAX_REGAIN = 0.02  # of the wet sample; a drying sample that gains more was mistyped
NOT_USED = Message(
    "dish_not_used",
    "Its fruit was undone or excluded, so the value is not used. If the fruit was measured again, "
    "take the dish back and enter its weights anew.",
)
FAR_FROM_WANTED = Message(
    "far_from_wanted", "These weights give a moisture far from the wanted range. Check them."
)


class TooSoon(InputError):
    """A dry weight follows the last by minutes. It is not stored until the operator confirms it."""


class WetDish(NamedTuple):
    """Several samples make one value for the group; a second dish of a sample makes a duplicate."""

    name: str
    samples: Sequence[str]
    empty_grams: float
    wet_grams: float  # with the dish
    method: Method


class Weighed(NamedTuple):
    answer: Message
    warnings: list[Message]


def _labelled_fruit(session: Session) -> dict[str, str]:
    fruit = session[Fruit].where(excluded="")
    return dict(zip((label.casefold() for label in fruit["sample"]), fruit["id"], strict=True))


def session_with(lab: Lab, paths: Sequence[Path], samples: Sequence[str]) -> Path:
    """Return the one session that has these fruit. Raises `InputError` if several have."""
    wanted = {label.casefold() for label in samples}
    having = [path for path in paths if wanted <= _labelled_fruit(lab.read(path)).keys()]
    if len({path.resolve() for path in having}) > 1:
        raise InputError(
            "fruit_twice",
            "More than one session has a fruit with the id {ids} ({sessions}). Give only the right "
            "session.",
            ids=short_list(samples),
            sessions=short_list(path.name for path in having),
        )
    return (having or paths)[0]


def _wet_rows(session: Session, who: Actor, dish: WetDish, in_use: Sequence[Dish]) -> list[Row]:
    known = _labelled_fruit(session)
    unknown = [label for label in dish.samples if label.casefold() not in known]
    if unknown or not dish.samples:
        raise InputError(
            "unknown_fruit", "The session has no fruit with the id {ids}.", ids=short_list(unknown)
        )
    if not dish.name:
        raise InputError("no_dish", "Enter the dish number.")
    for other in in_use:
        if other.reference.dish.casefold() == dish.name.casefold():
            raise InputError(
                "dish_in_use",
                "Dish {dish} is still in the oven with {samples}. Use another, or finish that one.",
                dish=dish.name,
                samples=short_list(other.samples),
            )
    if not 0 <= dish.empty_grams < dish.wet_grams <= MAX_GRAMS:
        raise InputError(
            "bad_wet_weight",
            "The wet weight with the dish ({wet:g} g) must be more than the empty dish "
            "({empty:g} g), and at most {most:g} g.",
            wet=dish.wet_grams,
            empty=dish.empty_grams,
            most=MAX_GRAMS,
        )
    value = ReferenceValue(
        property=MOISTURE,
        unit="%",
        method=dish.method.name,
        basis=dish.method.basis,
        dish=dish.name,
        operator=who.name,
    )
    weighings = [
        Weighing(reference=value.id, kind=kind, grams=grams, operator=who.name)
        for kind, grams in (("dish", dish.empty_grams), ("wet", dish.wet_grams))
    ]
    fruit_ids = dict.fromkeys(known[label.casefold()] for label in dish.samples)
    return [value, *weighings, *(Member(reference=value.id, fruit=id_) for id_ in fruit_ids)]


def put_in(
    lab: Lab, who: Actor, path: Path, dish: WetDish, elsewhere: Sequence[Dish] = ()
) -> Weighed:
    """Record a dish's empty and wet weights. `elsewhere` are other sessions' pending dishes."""
    stored = lab.append(
        path, lambda session: _wet_rows(session, who, dish, [*dishes(session, path), *elsewhere])
    )
    answer = Message(
        "in_dish", "Dish {dish} holds {samples}.", samples=short_list(dish.samples), dish=dish.name
    )
    return Weighed(answer, stored.notes)


def _as_it_is_now(session: Session, dish: Dish) -> Dish:
    """Another window or program may have weighed it since it was listed."""
    for current in [*dishes(session, dish.path), *dishes(session, dish.path, finished=True)]:
        if current.reference.id == dish.reference.id and current.weighings == dish.weighings:
            return current
    raise InputError(
        "dish_changed",
        "Dish {dish} was changed meanwhile. Look at the list again.",
        dish=dish.reference.dish,
    )


def _require_plausible(dish: Dish, grams: float) -> None:
    (empty,), (wet,), earlier = dish.grams("dish"), dish.grams("wet"), dish.grams("dry")
    if not empty < grams < wet:
        raise InputError(
            "bad_dry_weight",
            "The dry weight with the dish must lie between the empty dish ({empty:g} g) and the "
            "wet weight ({wet:g} g), not {grams:g} g.",
            empty=empty,
            wet=wet,
            grams=grams,
        )
    if (value := moisture(empty, wet, grams)) > MAX_PLAUSIBLE:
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


def _require_time_to_dry(dish: Dish) -> None:
    """The same weight entered twice would pass for constant weight."""
    last = dish.weighings[-1]
    minutes = abs(seconds(stored_time(now())) - seconds(stored_time(last.time))) / 60
    if last.kind == "dry" and minutes < MIN_DRYING_MINUTES:
        raise TooSoon(
            "too_soon",
            "Dish {dish} was weighed only {minutes:.0f} min ago, so it cannot have been dried "
            "again. Are you entering two real weighings from a notebook?",
            see="--notebook",
            dish=dish.reference.dish,
            minutes=minutes,
        )


def weigh_dry(
    lab: Lab,
    who: Actor,
    dish: Dish,
    grams: float,
    wanted: WantedRange,
    *,
    from_notebook: bool = False,
) -> Weighed:
    """Record a dry weight, apply the method's stopping rule, and say what to do next.

    Raises `TooSoon` for one right after the last, unless both come `from_notebook`.
    """
    _require_plausible(dish, grams)
    reference = dish.reference
    value = moisture(dish.grams("dish")[0], dish.grams("wet")[0], grams)
    is_done = method_named(reference.method).is_done([*dish.grams("dry"), grams])

    def rows(session: Session) -> list[Row]:
        _as_it_is_now(session, dish)
        if not from_notebook:
            _require_time_to_dry(dish)
        weighing = Weighing(reference=reference.id, kind="dry", grams=grams, operator=who.name)
        return (
            [weighing, edit(reference, "value", value, who.name, N_("dried"))]
            if is_done
            else [weighing]
        )

    warnings = lab.append(dish.path, rows).notes
    if not dish.is_used:
        warnings.insert(0, NOT_USED)
    elif wanted.is_far_from(value):
        warnings.insert(0, FAR_FROM_WANTED)
    if is_done:
        answer = Message(
            "dried",
            "Dish {dish} is done: {value:.2f} % moisture.",
            dish=reference.dish,
            value=value,
        )
    else:
        answer = Message(
            "dry_again",
            "Dish {dish} is not at constant weight yet. Dry it again and weigh it once more.",
            dish=reference.dish,
        )
    return Weighed(answer, warnings)


def take_back(lab: Lab, who: Actor, dish: Dish) -> Weighed:
    """Withdraw the last dry weighing, or the whole dish if it has none."""
    if not math.isnan(dish.reference.value):  # that corrects a finished value
        require_manager(lab.register, who)
    why, last = N_("taken back"), dish.weighings[-1]

    def rows(session: Session) -> list[Row]:
        reference = _as_it_is_now(session, dish).reference
        withdrawn = edit(last if last.kind == "dry" else reference, "excluded", why, who.name, why)
        if math.isnan(reference.value):
            return [withdrawn]
        return [withdrawn, edit(reference, "value", math.nan, who.name, why)]

    warnings = lab.append(dish.path, rows).notes
    if last.kind == "dry":
        answer = Message(
            "taken_back",
            "The dry weight {grams:.4f} g of dish {dish} was taken back.",
            grams=last.grams,
            dish=dish.reference.dish,
        )
    else:
        answer = Message(
            "dish_taken_back",
            "Dish {dish} was taken back. Enter it again if a weight was mistyped.",
            dish=dish.reference.dish,
        )
    return Weighed(answer, warnings)
