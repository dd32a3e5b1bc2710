"""The control chart's alarm rules."""

from chemometrics.arrays import Floats

WARNING, ACTION = 2.0, 3.0  # SDs
RUN = 9


def alarms(standardised: Floats) -> list[tuple[int, str]]:
    """Return each point that completes a rule, with the rule: `action`, `warning` or `run`."""
    found = []
    for point, value in enumerate(standardised):
        same_side = standardised[max(0, point - RUN + 1) : point + 1] * (1 if value > 0 else -1)
        if abs(value) > ACTION:
            found.append((point, "action"))
        elif abs(value) > WARNING and (same_side[-3:] > WARNING).sum() >= 2:
            found.append((point, "warning"))
        elif (same_side > 0).sum() == RUN:
            found.append((point, "run"))
    return found
