"""Whether one recipe's errors are really smaller than another's on the same samples."""

import numpy as np

from chemometrics.arrays import Floats, Indices, group_means
from chemometrics.validation.student import t_975


def is_clearly_better(errors: Floats, than: Floats, groups: Indices) -> bool:
    """A paired t-test on squared errors. Samples of one group count as one observation."""
    gains = group_means(than**2 - errors**2, np.unique(groups, return_inverse=True)[1])
    if len(gains) < 2:
        return False
    return bool(gains.mean() > t_975(len(gains) - 1) * gains.std(ddof=1) / np.sqrt(len(gains)))
