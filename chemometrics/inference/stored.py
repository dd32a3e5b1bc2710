"""Fitted parts as trees of plain arrays, so that a file never holds a pickle."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any, ClassVar


class Stored:
    """Base of frozen dataclasses whose `kind` and field names are part of the file format.

    They hold arrays, so they go without `eq` and `repr`, which also halves the time to import them.
    """

    kind: ClassVar[str]
    _classes: ClassVar[dict[str, type["Stored"]]] = {}

    def __init_subclass__(cls, kind: str = "") -> None:
        if kind:
            cls.kind = kind
            Stored._classes[kind] = cls


def to_tree(part: Any) -> Any:
    """Return nested dicts of arrays, numbers and text. A field that is None is left out."""
    if isinstance(part, tuple):
        return {"kind": "list"} | {str(number): to_tree(item) for number, item in enumerate(part)}
    if isinstance(part, Stored):
        names = [field.name for field in fields(part)]  # type: ignore[arg-type]
        return {"kind": part.kind} | {
            name: to_tree(value) for name in names if (value := getattr(part, name)) is not None
        }
    return part


def from_tree(tree: Any) -> Any:
    """Undo `to_tree`. An unknown kind raises KeyError."""
    if not isinstance(tree, dict):
        return tree
    parts = {name: from_tree(value) for name, value in tree.items() if name != "kind"}
    if tree["kind"] == "list":
        return tuple(parts[str(number)] for number in range(len(parts)))
    return Stored._classes[tree["kind"]](**parts)


def parts_of(part: Any) -> Iterator[Stored]:
    """Yield a stored part, and all that it is made of."""
    if isinstance(part, Stored):
        yield part
        part = tuple(vars(part).values())
    for inner in part if isinstance(part, tuple) else ():
        yield from parts_of(inner)
