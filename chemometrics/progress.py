"""How long work reports itself. A callback cancels the work by raising."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Event:
    """`stage` is a step's name or a phase; `curve` is a search's best error so far."""

    stage: str
    fraction: float
    curve: tuple[float, ...] = ()


Progress = Callable[[Event], None]


def silent(event: Event) -> None:
    """The default callback."""


def part(progress: Progress, start: float, stop: float) -> Progress:
    """Return a callback for a piece of work that spans `start` to `stop` of the whole."""
    return lambda event: progress(replace(event, fraction=start + (stop - start) * event.fraction))
