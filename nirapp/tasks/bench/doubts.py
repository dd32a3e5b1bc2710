"""What the bench asks the operator. Each question has two answers, and one is safe."""

from enum import Enum, auto
from typing import NamedTuple

from chemometrics.translatable import N_
from nirapp.messages import Message, short_list
from nirapp.records.verdicts import Reason


class Topic(Enum):
    TILE = auto()
    SAME_FRUIT = auto()
    MIXED_FRUIT = auto()
    LOT = auto()


class Doubt(NamedTuple):
    topic: Topic
    question: Message
    yes: str  # go on as things are
    no: str


# With nobody to ask, the fruit is stored with these.
CAUTIONS = {Topic.SAME_FRUIT: Reason.SAME_FRUIT, Topic.MIXED_FRUIT: Reason.MIXED_FRUIT}


def changed_tile(why: Message) -> Doubt:
    return Doubt(Topic.TILE, why, N_("The tile or lamp is new"), N_("Take it again"))


def same_fruit(last: str) -> Doubt:
    question = Message(
        "same_fruit_again",
        "Is this the same fruit as {last}? It reads exactly like it.",
        last=last,
    )
    return Doubt(Topic.SAME_FRUIT, question, N_("It is another fruit"), N_("Drop these points"))


def mixed_fruit(last: str, points: list[int]) -> Doubt:
    question = Message(
        "mixed_fruit_found",
        "Point {points} reads exactly like the last point of {last}. Was that fruit still under "
        "the probe?",
        points=short_list(point + 1 for point in points),
        last=last,
    )
    return Doubt(Topic.MIXED_FRUIT, question, N_("It was this fruit"), N_("Take it again"))


def changed_lot(begun: str, now: str) -> Doubt:
    question = Message(
        "lot_changed",
        "The fruit under way was begun in the lot '{begun}'. Does it belong to '{now}' instead?",
        begun=begun,
        now=now,
    )
    return Doubt(Topic.LOT, question, N_("Move it"), N_("Keep its lot"))
