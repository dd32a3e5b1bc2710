"""The calibrations that this installation knows, each under its parent."""

from dataclasses import dataclass

from nirapp.records.history import Entry, Library


@dataclass(frozen=True)
class Version:
    id: str
    depth: int  # how many known ancestors it has
    last_validation: Entry | None
    name: str
    created: str
    parent: str
    simulated: bool
    property: str
    recipe: str
    adjustment: str


def versions(library: Library) -> list[Version]:
    """Return the newest family first, each version followed by those made from it."""
    known = {entry.subject: entry.details for entry in library.entries("calibration")}
    validations = {entry.subject: entry for entry in library.entries("validation")}

    def family(id_: str, depth: int) -> list[Version]:
        children = (child for child, facts in known.items() if facts["parent"] == id_)
        own = Version(id_, depth, validations.get(id_), **known[id_])
        return [own, *(version for child in children for version in family(child, depth + 1))]

    roots = [id_ for id_, facts in known.items() if facts["parent"] not in known]
    return [version for root in reversed(roots) for version in family(root, 0)]
