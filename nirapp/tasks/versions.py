"""Opening and saving calibrations, and listing those that this installation knows."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nirapp.messages import InputError, Message, short_list, word
from nirapp.records import hdf5
from nirapp.records.calibration import Calibration
from nirapp.records.files import require_folder, write_atomically
from nirapp.records.quantities import Quantity, quantity_named
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab

if TYPE_CHECKING:
    from nirapp.records.history import Entry, History


def as_stated(lab: Lab, calibration: Calibration) -> tuple[Calibration, list[Message]]:
    """Return the version that says what its spectra were, if someone has said so here before."""
    if calibration.inputs.quantity != Quantity.UNSTATED:
        return calibration, []
    stated = lab.history.stated_version(calibration)
    if stated is calibration:
        return calibration, []
    note = Message(
        "stated_before",
        "The spectra of the calibration '{name}' were stated to be {quantity}, and are taken so.",
        name=calibration.name,
        quantity=word(stated.inputs.quantity),
    )
    return stated, [note]


def state_quantity(
    lab: Lab, who: Actor, calibration: Calibration, given: str
) -> tuple[Calibration, list[Message]]:
    """Return a child version that says what the spectra were. Later uses of the parent find it."""
    child = calibration.stating(quantity_named(given)) if given else calibration
    if child is calibration:
        return calibration, []
    notes = lab.remember(lambda history: history.add_stated(calibration, child, who.name))
    return (child, notes) if notes else (lab.history.stated_version(calibration), [])


def open_calibration(
    lab: Lab, who: Actor, path: Path, given: str = ""
) -> tuple[Calibration, list[Message]]:
    """Return the file's calibration, with its spectra stated as `given` or as they last were."""
    calibration = Calibration.load(path)
    return state_quantity(lab, who, calibration, given) if given else as_stated(lab, calibration)


def add_calibration(lab: Lab, who: Actor, path: Path) -> Calibration:
    calibration = Calibration.load(path)
    lab.history.add(calibration, who.name)
    return calibration


def replaced_by(path: Path, *, is_adjustment: bool = False) -> Calibration | None:
    """Return the calibration that saving to `path` would replace. Any other file is refused."""
    require_folder(path)
    if not (path.exists() and path.stat().st_size):
        return None
    if hdf5.kind_of(path) != hdf5.CALIBRATION:
        raise InputError(
            "would_overwrite",
            "{path} exists and is not a calibration, so it is kept. Choose another name.",
            path=path,
        )
    earlier = Calibration.load(path)
    if is_adjustment and not earlier.facts.adjustment:
        raise _keep_earlier(path)
    return earlier


def _keep_earlier(path: Path) -> InputError:
    return InputError(
        "keep_parent",
        "An adjustment is a new file, so the calibration in {path} is kept. Choose another name.",
        path=path,
    )


def _hold_what_it_corrects(lab: Lab, new: Calibration) -> list[Message]:
    """Raise an alarm on the parent, where a product uses it on the same instrument."""
    if not (new.facts.adjustment and new.facts.adjustment.corrects):
        return []
    from nirapp.records.dataset import same_axis
    from nirapp.tasks.control_chart import record_replaced

    names = []
    for product in lab.register.products().values():
        for old in (lab.history.calibration(one.calibration) for one in product.specifications):
            serials = {old.inputs.instrument, new.inputs.instrument} - {""}
            is_same_instrument = len(serials) < 2 and same_axis(old.inputs.axis, new.inputs.axis)
            if old.fingerprint == new.facts.adjustment.corrects and is_same_instrument:
                record_replaced(lab.history, old, new)
                names.append(product.name)
    note = Message(
        "products_use_old",
        "These products still use the version that was off, so their lots are held: {names}. "
        "Revise them to use the new one.",
        see="nirapp product --calibration",
        names=short_list(names),
    )
    return [note] if names else []


def save_calibration(lab: Lab, who: Actor, calibration: Calibration, path: Path) -> list[Message]:
    """Write the file and enter it in the history. One that it replaces is kept there first."""
    earlier = replaced_by(path, is_adjustment=calibration.facts.adjustment is not None)
    notes = []
    if earlier and earlier.id == calibration.parent:
        raise _keep_earlier(path)
    if earlier and earlier.id != calibration.id:
        lab.history.add(earlier, who.name)
        notes.append(
            Message(
                "replaced_calibration",
                "{path} is replaced. Its calibration is kept as {copy}.",
                path=path,
                copy=lab.history.path_of(earlier.id),
            )
        )
    write_atomically(path, [calibration.file_bytes])

    def record(history: "History") -> None:
        history.add(calibration, who.name)
        notes.extend(_hold_what_it_corrects(lab, calibration))

    problems = lab.remember(record)
    return notes + problems


class Version(NamedTuple):
    id: str
    depth: int  # how many known ancestors it has
    validations: list["Entry"]  # oldest first
    path: Path  # of the history's copy
    name: str
    created: str
    parent: str
    simulated: bool
    property: str
    recipe: str
    adjustment: str  # how it was made from its parent


def _family(history: "History", known: dict[str, "Entry"], id_: str, depth: int) -> list[Version]:
    from nirapp.records.history import Kind

    summary = known[id_].details
    own = Version(
        id=id_,
        depth=depth,
        validations=history.entries(Kind.VALIDATION, id_),
        path=history.path_of(id_),
        name=summary["name"],
        created=summary["created"],
        parent=summary["parent"],
        simulated=summary["simulated"],
        property=summary["property"],
        recipe=summary["recipe"],
        adjustment=summary["adjustment"],
    )
    family = [own]
    for child, entry in known.items():
        if entry.details["parent"] == id_:
            family += _family(history, known, child, depth + 1)
    return family


def versions(lab: Lab) -> list[Version]:
    """Return the newest family first, each version followed by those made from it."""
    from nirapp.records.history import Kind

    known = {entry.subject: entry for entry in lab.history.entries(Kind.CALIBRATION)}
    roots = [id_ for id_, entry in known.items() if entry.details["parent"] not in known]
    return [version for root in reversed(roots) for version in _family(lab.history, known, root, 0)]
