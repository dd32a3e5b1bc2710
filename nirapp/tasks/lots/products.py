"""Products: the calibrations, limits and numbers of points and fruit that a lot is judged by."""

import contextlib
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from nirapp.messages import InputError, Message, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.cells import number_text
from nirapp.records.labels import name_key
from nirapp.records.register import Product, Specification, audit_line
from nirapp.records.targets import Target
from nirapp.tasks import sessions
from nirapp.tasks.actor import Actor
from nirapp.tasks.control_chart import chart
from nirapp.tasks.lab import Lab
from nirapp.tasks.lab_checks import update_chart
from nirapp.tasks.lots.decision import MIN_FRUIT, Limits, doubtful_limits, require_plausible
from nirapp.tasks.people import require_manager
from nirapp.tasks.predict import require_for_fruit

USUAL_POINTS, MAX_POINTS = 3, 12
MAX_FRUIT = 10_000
MAX_NAME_LENGTH = 100


class Criterion(NamedTuple):
    """One property to judge: how it is predicted, and the limits for a lot's mean."""

    calibration: Calibration
    limits: Limits


class LimitChange(NamedTuple):
    """One side of a property's limits."""

    property: str
    side: str  # "low" or "high"
    value: float | None  # None removes it


def require_name(name: str) -> str:
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise InputError(
            "bad_name", "Enter a name of up to {most} characters.", most=MAX_NAME_LENGTH
        )
    return name.strip()


def product_named(lab: Lab, name: str) -> Product:
    products = lab.register.products()
    if name_key(name) not in products:
        raise InputError(
            "unknown_product",
            "There is no product '{name}'. The products: {names}.",
            name=name,
            names=short_list(one.name for one in products.values()),
        )
    return products[name_key(name)]


def require_unused_name(lab: Lab, name: str) -> None:
    if name_key(name) in lab.register.products():
        raise InputError(
            "product_exists", "There is a product '{name}' already. Revise that one.", name=name
        )


def criteria_of(lab: Lab, product: Product) -> list[Criterion]:
    return [
        Criterion(lab.history.calibration(one.calibration), Limits(one.low, one.high))
        for one in product.specifications
    ]


def limits_text(low: float | None, high: float | None) -> str:
    return ":".join("" if limit is None else number_text(limit) for limit in (low, high))


def product_text(product: Product | None) -> str:
    if product is None:
        return ""
    parts = [
        f"{one.property}={limits_text(one.low, one.high)} by {one.calibration[:8]}"
        for one in product.specifications
    ]
    return "; ".join([*parts, f"{product.points} points", f"{product.fruit} fruit"])


def _require_compatible(calibrations: Sequence[Calibration]) -> None:
    """One scan must serve them all."""
    if not calibrations:
        raise InputError("no_calibration", "A product needs at least one calibration.")
    properties = [one.target.key() for one in calibrations]
    if len(set(properties)) < len(properties):
        raise InputError("property_twice", "A product has only one calibration for each property.")
    for calibration in calibrations:
        require_for_fruit(calibration)
    settings = {
        name: {
            getattr(one.inputs, name)
            for one in calibrations
            if not math.isnan(getattr(one.inputs, name))
        }
        for name in ("integration_ms", "scans", "boxcar")
    }
    settings["simulated"] = {one.simulated for one in calibrations}
    if differing := [name for name, values in settings.items() if len(values) > 1]:
        raise InputError(
            "calibrations_disagree",
            "One scan cannot serve these calibrations: they differ in {settings}.",
            settings=short_list(differing),
        )


def _require_known(names: Collection[str], calibrations: Sequence[Calibration]) -> None:
    if unknown := {Target(name).key() for name in names} - {
        one.target.key() for one in calibrations
    }:
        raise InputError(
            "limit_without_calibration",
            "No calibration of this product predicts {name}. Its properties: {names}.",
            name=min(unknown),
            names=short_list(one.target.property for one in calibrations),
        )


def _by_property(lab: Lab, product: Product | None) -> dict[str, Criterion]:
    criteria = criteria_of(lab, product) if product else []
    return {one.calibration.target.key(): one for one in criteria}


def scale_text(target: Target) -> str:
    return "; ".join(filter(None, (target.property, target.unit, target.basis)))


def _require_same_scale(old: Criterion, new: Target) -> None:
    if not old.calibration.target.shares_limits_with(new):
        raise InputError(
            "limits_of_other_scale",
            "The limits {limits} were set for '{old}', but the new calibration predicts '{new}'. "
            "Enter limits for the new one. To keep the same numbers in the window, first save "
            "the product without them.",
            see="--limit",
            limits=limits_text(old.limits.low, old.limits.high),
            old=scale_text(old.calibration.target),
            new=scale_text(new),
        )


def _specifications(
    calibrations: Sequence[Calibration],
    limits: Mapping[str, Limits],
    before: Mapping[str, Criterion],
    restated: Collection[str],
) -> tuple[Specification, ...]:
    """A property keeps its limits unless new ones are given, if they still mean the same."""
    _require_known(limits, calibrations)
    given = {Target(name).key(): one for name, one in limits.items()}
    properties = {one.target.key() for one in calibrations}
    gone = [one for key, one in before.items() if key not in properties]
    specifications = []
    for calibration in calibrations:
        target, key = calibration.target, calibration.target.key()
        own = given.get(key, before[key].limits if key in before else Limits())
        if own and key not in restated:
            # A form still shows the old numbers after its calibration was swapped.
            for old in [before[key]] if key in before else gone:
                if old.limits == own:
                    _require_same_scale(old, target)
        require_plausible(own, calibration)
        specifications.append(
            Specification(calibration.id, target.property, target.unit, own.low, own.high)
        )
    return tuple(specifications)


def _sides(changes: Sequence[LimitChange]) -> dict[str, dict[str, float | None]]:
    sides: dict[str, dict[str, float | None]] = {}
    for name, side, value in changes:
        if sides.setdefault(Target(name).key(), {}).setdefault(side, value) != value:
            raise InputError(
                "limit_twice", "The same limit of {name} is given twice, differently.", name=name
            )
    return sides


def amend_product(
    lab: Lab,
    who: Actor,
    name: str,
    calibrations: Sequence[Calibration] = (),
    changes: Sequence[LimitChange] = (),
    *,
    remove: Sequence[str] = (),
    points: int | None = None,
    fruit: int | None = None,
    why: str = "",
) -> tuple[Product, list[Message]]:
    """Define a product, or change only what is named: every other property and limit stays."""
    require_manager(lab.register, who)
    before = _by_property(lab, lab.register.products().get(name_key(name)))
    if calibrations or not before:
        _require_compatible(calibrations)
    chosen = {key: one.calibration for key, one in before.items()}
    _require_known(remove, list(chosen.values()))
    added = {one.target.key(): one for one in calibrations}
    removed = {Target(one).key() for one in remove}
    if both := removed & added.keys():
        raise InputError(
            "removed_and_given",
            "{name} cannot be both removed and given a calibration.",
            name=min(both),
        )
    chosen = {key: one for key, one in (chosen | added).items() if key not in removed}
    sides, limits, notes = _sides(changes), {}, []
    for key, given in sides.items():
        old = before[key].limits if key in before and key in chosen else Limits()
        kept = {
            side: value
            for side, value in asdict(old).items()
            if value is not None and side not in given
        }
        if kept:
            _require_same_scale(before[key], chosen[key].target)
            notes.append(
                Message(
                    "limit_kept",
                    "The other limit of {name}, {limit:g}, stays. To remove it, write none in "
                    "its place.",
                    name=key,
                    limit=next(iter(kept.values())),
                )
            )
        limits[key] = Limits(**(kept | given))
    product = define_product(
        lab,
        who,
        name,
        list(chosen.values()),
        limits,
        restated=sides,
        points=points,
        fruit=fruit,
        why=why,
    )
    for calibration, own in criteria_of(lab, product):
        notes += doubtful_limits(own, calibration)
    return product, notes


def _chart_what_alarmed(lab: Lab, old: Calibration, new: Calibration) -> None:
    """The lab checks that raised an open alarm are put to the calibration that takes over."""
    if new.facts.adjustment and new.facts.adjustment.corrects == old.fingerprint:
        return
    labels = {alarm.label for alarm in chart(lab.history, old).open_alarms}
    checks = lab.history.oven_checks(old.model_id) if labels else []
    if not (ids := {check.fruit for check in checks if (check.lot or check.sample) in labels}):
        return
    sessions.refresh(lab)
    for place in lab.index.places_of(ids):
        # A session that is away, or values that it cannot be compared with, say nothing of it.
        with contextlib.suppress(InputError), lab.turn:
            update_chart(lab.history, new, lab.read(lab.home / place), ids)


def define_product(
    lab: Lab,
    who: Actor,
    name: str,
    calibrations: Sequence[Calibration],
    limits: Mapping[str, Limits],
    *,
    restated: Collection[str] = (),
    points: int | None = None,
    fruit: int | None = None,
    why: str = "",
) -> Product:
    """Define a product, or make its next version, from the whole list of its properties.

    It is for a form that shows them all; anything else calls `amend_product`. `restated` has the
    keys of the properties whose limits were typed for these very calibrations.
    """
    require_manager(lab.register, who)
    old = lab.register.products().get(name_key(name := require_name(name)))
    _require_compatible(calibrations)
    product = Product(
        name=old.name if old else name,
        version=old.version if old else 0,
        specifications=_specifications(calibrations, limits, _by_property(lab, old), restated),
        points=points or (old.points if old else USUAL_POINTS),
        fruit=fruit or (old.fruit if old else MIN_FRUIT),
    )
    if not (1 <= product.points <= MAX_POINTS and MIN_FRUIT <= product.fruit <= MAX_FRUIT):
        raise InputError(
            "bad_sampling",
            "A fruit has from 1 to {points} points, and a lot at least {fruit} fruit.",
            points=MAX_POINTS,
            fruit=MIN_FRUIT,
        )
    if product == old:
        return product
    for calibration in calibrations:
        lab.history.add(calibration, who.name)
        before = _by_property(lab, old).get(calibration.target.key())
        if before and before.calibration.model_id != calibration.model_id:
            _chart_what_alarmed(lab, before.calibration, calibration)
    product = product._replace(version=product.version + 1)
    change = audit_line(
        who.name, "product", product.name, product_text(old), product_text(product), why
    )
    lab.register.add_product(product, change)
    return product
