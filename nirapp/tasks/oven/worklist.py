"""The oven worklist: the dishes that are drying, and the fruit that should be."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chemometrics.arrays import Floats
from nirapp.messages import InputError, Message, short_list
from nirapp.records.dishes import Dish
from nirapp.records.times import stored_time
from nirapp.tasks import sessions
from nirapp.tasks.lab import Lab
from nirapp.tasks.oven.methods import method_named

SHOWN_FINISHED, SHOWN_REJECTED, COLLECTED_VALUES = 30, 50, 500


def find_dish(among: Sequence[Dish], name: str) -> Dish:
    """Return the pending dish of this name, or else the last finished one."""
    if not name.strip():
        raise InputError("no_dish_named", "Select a dish, or enter its number.")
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


def time_due(dish: Dish) -> datetime | None:
    """Return when a pending dish is to be weighed, if its method says."""
    last = dish.weighings[-1]
    minutes, since = method_named(dish.reference.method).drying_minutes, stored_time(last.time)
    if not (minutes and since and math.isnan(dish.reference.value)):
        return None
    return since + timedelta(minutes=minutes[last.kind == "dry"])


class Worklist(NamedTuple):
    """What the whole lab has in the oven, and has had."""

    pending: list[Dish]
    finished: list[Dish]  # the last ones, newest first
    rejected: list[tuple[Path, str]]  # fruit that are worth an oven value
    values: Floats
    notes: list[Message]


def worklist(lab: Lab, since: float = 0.0) -> Worklist:
    """`since` is when the collection of oven values began, in seconds."""
    notes, index = sessions.refresh(lab), lab.index
    return Worklist(
        index.dishes(),
        index.dishes(finished=SHOWN_FINISHED),
        index.rejected(since, SHOWN_REJECTED),
        np.array(index.moistures(since, COLLECTED_VALUES)),
        notes,
    )
