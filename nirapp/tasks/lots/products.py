"""Products: the calibrations, limits and numbers of points and fruit that a lot is judged by."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nirapp.messages import InputError, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.cells import number_text
from nirapp.records.labels import name_key
from nirapp.records.register import Product, Specification, audit_line
from nirapp.records.targets import Target
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.decision import MIN_FRUIT, Limits, require_plausible
from nirapp.tasks.people import require_manager
from nirapp.tasks.predict import require_for_fruit

USUAL_POINTS, MAX_POINTS = 3, 12
MAX_FRUIT = 10_000
MAX_NAME_LENGTH = 100


class Criterion(NamedTuple):
    """One property to judge: how it is predicted, and the limits for a lot's mean."""

    calibration: Calibration
    limits: Limits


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


def _specifications(
    calibrations: Sequence[Calibration], limits: Mapping[str, Limits], old: Product | None
) -> tuple[Specification, ...]:
    """A property keeps its limits unless new ones are given."""
    given = {Target(name).key(): one for name, one in limits.items()}
    if unknown := given.keys() - {one.target.key() for one in calibrations}:
        raise InputError(
            "limit_without_calibration",
            "No calibration of this product predicts {name}. Its properties: {names}.",
            name=min(unknown),
            names=short_list(one.target.property for one in calibrations),
        )
    before = old.specifications if old else ()
    kept = {(Target(one.property).key(), one.unit): Limits(one.low, one.high) for one in before}
    specifications = []
    for calibration in calibrations:
        target = calibration.target
        own = given.get(target.key(), kept.get((target.key(), target.unit), Limits()))
        require_plausible(own, calibration)
        specifications.append(
            Specification(calibration.id, target.property, target.unit, own.low, own.high)
        )
    return tuple(specifications)


def define_product(
    lab: Lab,
    who: Actor,
    name: str,
    calibrations: Sequence[Calibration] = (),
    limits: Mapping[str, Limits] = {},
    *,
    points: int | None = None,
    fruit: int | None = None,
    why: str = "",
) -> Product:
    """Define a product, or make its next version. What is not given stays as it was."""
    require_manager(lab.register, who)
    old = lab.register.products().get(name_key(name := require_name(name)))
    if old and not calibrations:
        calibrations = [one.calibration for one in criteria_of(lab, old)]
    _require_compatible(calibrations)
    product = Product(
        name=old.name if old else name,
        version=old.version if old else 0,
        specifications=_specifications(calibrations, limits, old),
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
    product = product._replace(version=product.version + 1)
    change = audit_line(
        who.name, "product", product.name, product_text(old), product_text(product), why
    )
    lab.register.add_product(product, change)
    return product
