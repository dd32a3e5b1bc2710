"""The ways of drying a sample."""

from collections.abc import Sequence
from dataclasses import dataclass

from chemometrics.translatable import N_
from nirapp.messages import Message


@dataclass(frozen=True)
class Method:
    name: str
    basis: str
    tolerance_g: float | None  # between the last two dry weighings; None for a fixed time
    procedure: Message
    drying_minutes: tuple[int, ...] = ()  # before the first dry weighing, and each later one

    def is_done(self, dry_weights: Sequence[float]) -> bool:
        if self.tolerance_g is None:
            return True
        if len(dry_weights) < 2:
            return False
        return round(abs(dry_weights[-1] - dry_weights[-2]), 7) <= self.tolerance_g


METHODS = {
    "105c": Method(
        N_("oven at 105 °C to constant weight"),
        N_("whole fruit, wet basis"),
        0.002,
        Message(
            "procedure_105",
            "4 h at 105 °C, then 30 min at a time until two weighings differ by 2 mg or less.",
        ),
        (240, 30),
    ),
    "vacuum-70c": Method(
        N_("vacuum oven at 70 °C, fixed time"),
        N_("minced flesh, wet basis"),
        None,
        Message(
            "procedure_70",
            "Minced flesh at 70 °C under vacuum for your procedure's fixed time; one dry weighing.",
        ),
    ),
}


def method_named(name: str) -> Method:
    return next(method for method in METHODS.values() if method.name == name)
