"""Keeping the lab's list of sessions, and their index, up to date."""

import contextlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from chemometrics.translatable import N_
from nirapp.home import PREFERENCES_FILE, documents_folder
from nirapp.messages import InputError, Message, Problem
from nirapp.records import hdf5
from nirapp.records.forms import forms_in, parted
from nirapp.records.journal import journal_path
from nirapp.records.labels import name_key
from nirapp.records.register import Change, Happening, LotEvent
from nirapp.records.rows import Edit, Event, Fruit, Member, Point, Result
from nirapp.records.session import Session
from nirapp.records.targets import property_and_unit

if TYPE_CHECKING:
    from nirapp.tasks.lab import Lab

MAX_INDEXED_AT_ONCE = 5000  # fruit; a larger session waits until the index is next asked
_ROUTINE = ("dried", "merged")  # edits that are the work itself, and no correction


def _stamp(path: Path) -> str:
    stats = []
    for file in (path, journal_path(path, "-tally"), journal_path(path, "-wal")):
        with contextlib.suppress(OSError):
            status = file.stat()
            stats.append((status.st_size, status.st_mtime_ns))
    return str(stats)


def _property_of(lab: "Lab", session: Session, calibration_id: str) -> tuple[str, str]:
    for result in session[Result].where(calibration=calibration_id):
        return result.property, result.unit
    with contextlib.suppress(Problem):  # the certificate is listed even so
        target = lab.history.calibration(calibration_id).target
        return property_and_unit(target.property)[0], target.unit
    return "", ""


def _certificates(lab: "Lab", session: Session) -> list[LotEvent]:
    found = []
    for event in session[Event].where(kind="certificate"):
        facts = json.loads(event.details)
        name, unit = _property_of(lab, session, facts["calibration"])
        details = {
            "decision": facts["decision"],
            "parts": [{"property": name, "unit": unit} | facts],
        }
        found.append(
            LotEvent(
                facts["lot"], Happening.ISSUED, facts["certificate"], event.time, event.who, details
            )
        )
    return found


def _corrections(session: Session, name: str) -> dict[str, Change]:
    edits = [one for one in session[Edit] if one.why not in _ROUTINE]
    fruit_of = (
        dict(zip(session[Member]["reference"], session[Member]["fruit"], strict=True))
        if edits
        else {}
    )
    changes = {}
    for one in edits:
        row = session.tables[one.table].row(one.row)
        owner = getattr(row, "fruit", fruit_of.get(getattr(row, "reference", row.id), row.id))
        (position,) = session[Fruit].positions([str(owner)])
        subject = f"{name}: {session[Fruit]['sample'][position]}" if position >= 0 else name
        old, new = (str(json.loads(value)) for value in (one.old, one.new))
        cell = f"{subject} ({one.table}.{one.column})"
        changes[one.id] = Change(one.time, one.who, N_("correction"), cell, old, new, one.why)
    return changes


def _require_index(lab: "Lab") -> None:
    if not lab.index.is_built():
        lab.index.start_afresh(lab.register.sessions())


def enter(lab: "Lab", paths: list[Path]) -> None:
    """List the sessions, and note that the index may not have all that they hold."""
    places = [lab.register.place_of(path) for path in paths]
    lab.register.add_sessions(places)
    _require_index(lab)
    lab.index.unsettle(places)


def _index(lab: "Lab", place: str, session: Session, stamp: str, *, is_settled: bool) -> None:
    certificates, changes = _certificates(lab, session), _corrections(session, Path(place).name)
    if certificates or changes:
        lab.register.take_in(certificates, changes)
    present = forms_in(session)
    gone = lab.register.note_holdings(place, present)
    lab.index.put(place, session, stamp, present=present, gone=gone, is_settled=is_settled)


def settle(lab: "Lab", path: Path, session: Session) -> None:
    """Index a session that has just been closed. One that was left empty is gone."""
    place = lab.register.place_of(path)
    _require_index(lab)
    if not (path.exists() or len(session[Fruit]) or lab.register.has_held_fruit(place)):
        lab.register.forget_session(place)
        lab.index.put(place, None)
    elif len(session[Fruit]) <= MAX_INDEXED_AT_ONCE:
        _index(lab, place, session, _stamp(path), is_settled=True)
    elif (session[Point]["white"] != "").any():  # it may be replaced before it is indexed
        lab.register.note_holdings(place, forms_in(session))


def unreadable(cause: Problem) -> Message:
    return Message(
        "session_unreadable",
        "A session of this lab cannot be read, so lots may lack its fruit. {cause}",
        cause=cause,
    )


def refresh(lab: "Lab", *, thoroughly: bool = False) -> list[Message]:
    """Index what has changed, and return the sessions that cannot be read.

    Only those that were open are looked at, unless `thoroughly`: any can be replaced by hand.
    """
    adopt_earlier_work(lab)
    _require_index(lab)
    stamps = lab.index.stamps(unsettled_only=not thoroughly)
    if thoroughly:
        stamps = dict.fromkeys(lab.register.sessions(), "") | stamps
    problems = []
    for place, known in stamps.items():
        path = lab.home / place
        if (stamp := _stamp(path)) == known:
            continue
        try:
            session = lab.read(path)
        except Problem as problem:
            problems.append(unreadable(problem))
            continue
        is_open = path.with_name(f".{path.name}.lock").exists()
        _index(lab, place, session, stamp, is_settled=not is_open)
    return problems


def require_all_seen(lab: "Lab") -> None:
    """A session that the index has never seen whole may hold fruit of any lot."""
    if problems := refresh(lab):
        raise InputError(
            "session_unseen",
            "No pass can be certified. {cause} Put that session back, or take it off the lab's "
            "list.",
            see="nirapp sessions --forget",
            cause=problems[0],
        )


def replaced(lab: "Lab", place: str) -> InputError:
    return InputError(
        "session_replaced",
        "{path} no longer holds fruit or corrections that it had: another file has taken its name.",
        path=lab.home / place,
    )


def disagreement(lab: "Lab", lot: str) -> InputError | None:
    """Return why the lot cannot be judged, if copies of its fruit have gone separate ways."""
    differing = lab.index.differing_copies(name_key(lot)) if name_key(lot) else []
    listed = {place: n for n, place in enumerate(lab.register.sessions())} if differing else {}
    for copies in differing:
        copies.sort(key=lambda one: listed.get(one.place, len(listed)))
        if places := parted(copies, lambda place: (lab.home / place).exists()):
            if places[0] == places[1]:
                return incomplete(lot, replaced(lab, places[0]))
            return InputError(
                "copies_disagree",
                "The lot {lot} cannot be judged, because {one} and {other} hold the same fruit "
                "with different corrections. Correct them so that they agree, or take one off the "
                "lab's list.",
                see="nirapp sessions --forget",
                lot=lot,
                one=lab.home / places[0],
                other=lab.home / places[1],
            )
    return None


def incomplete(lot: str, cause: Problem) -> InputError:
    return InputError(
        "lot_incomplete",
        "The lot {lot} cannot be judged without all of its fruit. {cause} Put that session back, "
        "or add it to the lab where it now is.",
        lot=lot,
        cause=cause,
    )


def lots_changed_by(session: Session, edits: Sequence[Edit]) -> list[str]:
    """Return the lots whose decisions these edits bear on. Oven values and ids bear on none."""
    lots = []
    for one in edits:
        if one.table in (Fruit.TABLE, Point.TABLE) and one.column in ("lot", "excluded"):
            owner = session[Point].row(one.row).fruit if one.table == Point.TABLE else one.row
            lots += session[Fruit].where(id=owner)["lot"].tolist()
            if one.column == "lot":
                lots += [json.loads(one.old), json.loads(one.new)]
    return list(dict.fromkeys(filter(name_key, lots)))


def require_lots_open(lab: "Lab", session: Session, edits: Sequence[Edit]) -> None:
    """A closed lot's fruit stay as its certificate has them."""
    lots = lots_changed_by(session, edits)
    for record in lab.register.lots(lots).values() if lots else ():
        if record.is_closed and record.certificate:
            raise InputError(
                "lot_frozen",
                "The fruit of the lot {lot} cannot be changed, because it is closed, with "
                "certificate {number}. Reopen it first.",
                lot=record.name,
                number=record.certificate.number,
            )


def _is_session(path: Path) -> bool:
    with contextlib.suppress(Problem):
        return hdf5.kind_of(path) == hdf5.SESSION
    return False


def adopt_earlier_work(lab: "Lab") -> None:
    """Make a lab of an installation of 0.1.0, which kept no list of its sessions.

    Nothing is moved or rewritten, so if this is interrupted it is simply done again.
    """
    if lab.register.setting("adopted"):
        return
    paths: list[Path] = []
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
        known = json.loads((lab.home / PREFERENCES_FILE).read_bytes())
        names = [
            known.get("session", ""),
            *known.get("oven_sessions", ()),
            *known.get("recent", ()),
        ]
        paths = [Path(name) for name in names if name]
    if any(path.parent == documents_folder() for path in paths):
        paths += sorted(documents_folder().glob("*.h5"))
    enter(lab, list(filter(_is_session, dict.fromkeys(paths))))
    lab.register.set("adopted", "yes")
