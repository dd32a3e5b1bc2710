"""What the wizard suggests: recipes, more samples, and which candidate to keep."""

import re
from collections.abc import Sequence

import numpy as np

from chemometrics.validation.figures import rmse
from nirapp.messages import Message
from nirapp.records.calibration import Calibration
from nirapp.tasks.calibrate.prepare import Prepared

ADVISED_SAMPLES = 60
ABOUT_AS_GOOD = 0.05
NARROW_SPREAD = 0.04  # SD over mean; reference methods are seldom much better than 1.5 %


def usual_target(names: Sequence[str]) -> str:
    """Return the property that is most likely meant."""
    watery = [name for name in names if re.search("moisture|water|含水|水分", name, re.IGNORECASE)]
    return (watery or names)[0]


def advice(prepared: Prepared) -> list[Message]:
    reference, notes = prepared.reference[prepared.included], []
    if len(reference) < ADVISED_SAMPLES:
        notes.append(
            Message(
                "few_samples",
                "{count} samples are too few for a dependable calibration. Aim for at least "
                "{advised}, and better 200.",
                count=len(reference),
                advised=ADVISED_SAMPLES,
            )
        )
    notes += prepared.rules.advice(prepared.samples)
    if reference.std() < NARROW_SPREAD * abs(reference.mean()):
        notes.append(
            Message(
                "narrow_range",
                "The reference values span a narrow range ({low:g} to {high:g}). "
                "Add samples from both extremes.",
                low=reference.min(),
                high=reference.max(),
            )
        )
    return notes


def recommend(candidates: Sequence[Calibration]) -> tuple[int, Message]:
    """The first stays if it is about as good as the best. No test sample is used."""
    errors = [rmse(one.samples.residuals, np.zeros(1)) for one in candidates]
    best, preferred = int(np.argmin(errors)), candidates[0].request.recipe
    if errors[0] <= (1 + ABOUT_AS_GOOD) * errors[best]:
        return 0, Message(
            "preferred_stays",
            "{recipe} stays selected: no other's cross-validated error is lower by more than "
            "{margin:.0%}.",
            recipe=preferred,
            margin=ABOUT_AS_GOOD,
        )
    return best, Message(
        "another_wins",
        "{recipe} is selected: its cross-validated error is {gain:.0%} lower than that of "
        "{preferred}.",
        recipe=candidates[best].request.recipe,
        gain=1 - errors[best] / errors[0],
        preferred=preferred,
    )
