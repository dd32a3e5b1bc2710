"""A session as a dataset: one row a point, with its fruit's facts and reference values."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from chemometrics.arrays import Floats, Indices, Texts
from instrument.referencing import reflectance
from nirapp.messages import InputError, some
from nirapp.records.dataset import Dataset, number_text, numbered, texts
from nirapp.records.labels import unique_labels
from nirapp.records.quantities import COUNTS, REFLECTANCE, convert
from nirapp.records.rows import Fruit, Member, Point, ReferenceValue, Standard
from nirapp.records.session import Session
from nirapp.records.table import Table

BLOCK_POINTS = 128  # small enough to stay in cache


def _number_texts(values: Floats) -> Texts:
    distinct, inverse = np.unique(values, return_inverse=True)
    return texts(map(number_text, distinct))[inverse]


def _runs(*keys: Iterable[object]) -> list[Indices]:
    groups = numbered(zip(*keys, strict=True))
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups)))[:-1]


def common_quantity(points: Table[Point]) -> str:
    present = set(np.where(points["white"] != "", REFLECTANCE, points["quantity"]).tolist())
    return str(present.pop()) if len(present) == 1 else REFLECTANCE


def point_spectra(
    session: Session, points: Table[Point], boxcars: Floats, quantity: str | None = None
) -> tuple[Floats, str]:
    """Return the spectra in one quantity: by default reflectance, or as they were imported."""
    measured = points["white"] != ""
    quantity = quantity or common_quantity(points)
    spectra = np.empty_like(points["values"])
    standards = session[Standard]
    widths = np.nan_to_num(boxcars).astype(int).tolist()
    for run in _runs(points["dark"], points["white"], points["quantity"], widths):
        first = run[0]
        if not measured[first] or quantity == COUNTS:
            spectra[run] = convert(points["values"][run], points["quantity"][first], quantity)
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
            spectra[rows] = convert(share, REFLECTANCE, quantity)
    return spectra, quantity


def reference_columns(session: Session) -> dict[str, Texts]:
    """Return, for each fruit, the mean of its determinations of each property.

    A property determined in several ways gets a column for each, so that they are never pooled.
    """
    values, members, fruit = session[ReferenceValue], session[Member], session[Fruit]
    if not len(members):
        return {}
    determined = values.positions(members["reference"])
    owners = fruit.positions(members["fruit"])
    done = np.isfinite(values["value"]) & (values["excluded"] == "")
    usable = (determined >= 0) & (owners >= 0) & done[determined]
    determined, owners = determined[usable], owners[usable]
    facts = {name: values[name][determined] for name in ("property", "unit", "method", "basis")}
    runs = _runs(*facts.values())
    ways = Counter(facts["property"][run[0]] for run in runs)
    columns: dict[str, Texts] = {}
    for run in runs:
        name, *way = (cells[run[0]] for cells in facts.values())
        if ways[name] > 1:
            name = f"{name} [{'; '.join(filter(None, way)) or 'method not stated'}]"
        counts = np.bincount(owners[run], minlength=len(fruit))
        totals = np.bincount(owners[run], values["value"][determined[run]], len(fruit))
        columns[name] = _number_texts(totals / np.where(counts, counts, np.nan))
        for suffix, fact in zip(("unit", "method", "basis"), way, strict=True):
            if fact:
                columns[f"{name}_{suffix}"] = texts(fact if count else "" for count in counts)
        shared = run[np.bincount(determined[run])[determined[run]] > 1]
        if shared.size:
            groups = np.full(len(fruit), "", dtype=object)
            groups[owners[shared]] = values["id"][determined[shared]]
            columns[f"{name}_group"] = groups
    return columns


def fruit_columns(session: Session) -> dict[str, Texts]:
    fruit = session[Fruit]
    columns = {
        name: fruit[name] for name in ("lot", "time", "operator", "variety", "notes", "flag")
    }
    columns["temperature"] = _number_texts(fruit["temperature"])
    imported: dict[str, Texts] = defaultdict(lambda: np.full(len(fruit), "", dtype=object))
    for row in np.flatnonzero(fruit["details"] != ""):
        for name, cell in json.loads(fruit["details"][row]).items():
            imported[name][row] = cell
    filled = {name: cells for name, cells in columns.items() if (cells != "").any()}
    simulated = texts(["false", "true"])[fruit["simulated"].astype(int)]
    return dict(imported) | filled | reference_columns(session) | {"simulated": simulated}


def session_dataset(
    session: Session, source: str = "", boxcar: int | None = None, quantity: str | None = None
) -> Dataset:
    """Excluded fruit and points are left out. `boxcar` overrides that of measured points."""
    fruit, points = session[Fruit], session[Point]
    owners = fruit.positions(points["fruit"])
    if (owners < 0).any():
        raise InputError(
            "orphan_points",
            "{source} holds points of unknown fruit: {ids}.",
            source=source,
            ids=some(points["fruit"][owners < 0], 3),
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
    acquisition = {
        "instrument": points["instrument"],
        "integration_ms": _number_texts(points["integration_ms"]),
        "scans": _number_texts(points["scans"]),
        "boxcar": _number_texts(boxcars),
    }
    columns = {name: cells[owners] for name, cells in fruit_columns(session).items()}
    columns |= {name: cells for name, cells in acquisition.items() if (cells != "").any()}
    columns["uuid"] = points["fruit"]
    return Dataset(
        labels[owners], spectra, session.axis, columns, quantity, session.axis_unit, source
    )
