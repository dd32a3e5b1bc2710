"""Print the seconds that one AOM-Ridge fit takes."""

import statistics
import sys
import time

import numpy as np
from aom_nirs.ridge import AOMRidgeRegressor

data = np.load(sys.argv[1])
times = []
for _ in range(3):
    started = time.perf_counter()
    AOMRidgeRegressor(selection="global", operator_bank="compact", cv=5).fit(data["X"], data["y"])
    times.append(time.perf_counter() - started)
print(statistics.median(times))
