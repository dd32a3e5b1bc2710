"""A session as a dataset: one row a point, with its fruit's facts and reference values."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from chemometrics.arrays import Floats, Indices, Texts
from instrument.referencing import reflectance, tile_shape
from nirapp.messages import InputError, short_list
from nirapp.records.cells import blanks, numbered
from nirapp.records.dataset import Dataset
from nirapp.records.labels import unique_labels
from nirapp.records.quantities import CONVERTIBLE, Quantity, convert
from nirapp.records.references import ReferenceColumn, References, joined_references
from nirapp.records.rows import Fruit, Member, Point, ReferenceValue, Standard
from nirapp.records.sample_info import SampleInfo
from nirapp.records.session import Session
from nirapp.records.table import Table
from nirapp.records.targets import Target
from nirapp.records.times import stored_times

TILE_POINTS = 50  # whose references stand for all
BLOCK_POINTS = 128  # small enough to stay in cache


def _runs(*keys: Iterable[object]) -> list[Indices]:
    """Return the positions that have each combination of the keys."""
    groups = numbered(zip(*keys, strict=True))
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups)))[:-1]


def _quantities(points: Table[Point]) -> set[Quantity]:
    """Points that were measured against a white reference count as reflectance."""
    stated = np.where(points["white"] != "", Quantity.REFLECTANCE, points["quantity"])
    return set(map(Quantity, set(stated.tolist())))


def common_quantity(points: Table[Point]) -> Quantity:
    present = _quantities(points)
    return present.pop() if len(present) == 1 else Quantity.REFLECTANCE


def quantity_families(points: Table[Point]) -> set[Quantity]:
    """Return the points' quantities, with all that convert into each other as reflectance."""
    return {Quantity.REFLECTANCE if one in CONVERTIBLE else one for one in _quantities(points)}


def point_spectra(
    session: Session, points: Table[Point], boxcars: Floats, quantity: Quantity | None = None
) -> tuple[Floats, Quantity]:
    """Return the spectra in one quantity: by default reflectance, or as they were imported."""
    measured = points["white"] != ""
    quantity = quantity or common_quantity(points)
    spectra = np.empty_like(points["values"])
    standards = session[Standard]
    widths = np.nan_to_num(boxcars).astype(int).tolist()
    for run in _runs(points["dark"], points["white"], points["quantity"], widths):
        first = run[0]
        if not measured[first] or quantity == Quantity.COUNTS:
            stored_as = Quantity(points["quantity"][first])
            spectra[run] = convert(points["values"][run], stored_as, quantity)
            continue
        dark, white = standards.positions([points["dark"][first], points["white"][first]])
        if min(dark, white) < 0:
            raise InputError(
                "no_standard", "A point's dark or reference is missing from the session."
            )
        nonlinearity = tuple(json.loads(standards["nonlinearity"][white]))
        for start in range(0, len(run), BLOCK_POINTS):
            rows = run[start : start + BLOCK_POINTS]
            share = reflectance(
                points["values"][rows],
                standards["values"][dark],
                standards["values"][white],
                widths[first],
                nonlinearity,
            )
            spectra[rows] = convert(share, Quantity.REFLECTANCE, quantity)
    return spectra, quantity


def fruit_references(session: Session) -> References:
    """Return, for each fruit, the mean of its finished determinations of each target."""
    values, members, fruit = session[ReferenceValue], session[Member], session[Fruit]
    if not len(members):
        return {}
    determined = values.positions(members["reference"])
    owners = fruit.positions(members["fruit"])
    done = np.isfinite(values["value"]) & (values["excluded"] == "")
    usable = (determined >= 0) & (owners >= 0) & done[determined]
    determined, owners = determined[usable], owners[usable]
    ways = [values[name][determined] for name in ("property", "unit", "method", "basis")]
    is_shared = np.bincount(determined)[determined] > 1
    columns = []
    for run in _runs(*ways):
        counts = np.bincount(owners[run], minlength=len(fruit))
        totals = np.bincount(owners[run], values["value"][determined[run]], len(fruit))
        column = ReferenceColumn.of(totals / np.where(counts, counts, np.nan))
        sharing = run[is_shared[run]]
        column.shared[owners[sharing]] = values["id"][determined[sharing]]
        columns.append((Target(*(cells[run[0]] for cells in ways)), column))
    return joined_references(columns)


def fruit_dataset(session: Session) -> Dataset:
    """Return one row a fruit, excluded ones too, without spectra or their settings."""
    fruit = session[Fruit]
    info = SampleInfo.of(
        len(fruit),
        uuid=fruit["id"],
        lot=fruit["lot"],
        time=stored_times(fruit["time"]),
        operator=fruit["operator"],
        variety=fruit["variety"],
        notes=fruit["notes"],
        flag=fruit["flag"],
        temperature=fruit["temperature"],
        simulated=fruit["simulated"].astype(object),
    )
    extra: dict[str, Texts] = defaultdict(lambda: blanks(len(fruit)))
    for row in np.flatnonzero(fruit["details"] != ""):
        for name, cell in json.loads(fruit["details"][row]).items():
            extra[name][row] = cell
    return Dataset.without_spectra(
        fruit["sample"], references=fruit_references(session), info=info, extra=dict(extra)
    )


def _usual_tile(session: Session, points: Table[Point]) -> Floats | None:
    """Return the median shape of the references, if all the points were measured against one."""
    if not len(points) or (points["white"] == "").any():
        return None
    some, standards = slice(None, None, max(1, len(points) // TILE_POINTS)), session[Standard]
    darks, whites = (
        standards["values"][standards.positions(points[kind][some])] for kind in ("dark", "white")
    )
    return np.asarray(np.sort(tile_shape(whites - darks), axis=0)[len(darks) // 2])


def session_dataset(
    session: Session, source: str = "", boxcar: int | None = None, quantity: Quantity | None = None
) -> Dataset:
    """Excluded fruit and points are left out. `boxcar` overrides that of measured points."""
    fruit, points = session[Fruit], session[Point]
    owners = fruit.positions(points["fruit"])
    if (owners < 0).any():
        raise InputError(
            "orphan_points",
            "{source} holds points of unknown samples: {ids}.",
            source=source,
            ids=short_list(points["fruit"][owners < 0], 3),
        )
    included = fruit["excluded"] == ""
    kept = (points["excluded"] == "") & included[owners]
    points, owners = points.take(kept), owners[kept]
    boxcars = points["boxcar"]
    if boxcar is not None:
        boxcars = np.where(points["white"] != "", boxcar, boxcars)
    spectra, quantity = point_spectra(session, points, boxcars, quantity)

    labels = np.array(fruit["sample"])
    labels[included] = unique_labels(labels[included])
    rows = fruit_dataset(session).take(owners)
    info = replace(
        rows.info,
        instrument=points["instrument"],
        integration_ms=points["integration_ms"],
        scans=points["scans"],
        boxcar=boxcars,
    )
    return replace(
        rows,
        samples=labels[owners],
        values=spectra,
        axis=session.axis,
        axis_unit=session.axis_unit,
        quantity=quantity,
        info=info,
        source=source,
        tile=_usual_tile(session, points),
    )
