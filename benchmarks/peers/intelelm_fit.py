"""Print the seconds that one IntelELM fit takes, and its error on the test samples."""

import sys
import time

import numpy as np
from intelelm import MhaElmRegressor

data = np.load(sys.argv[1])
model = MhaElmRegressor(
    layer_sizes=(100,),
    act_name="sigmoid",
    obj_name="RMSE",
    optim="BaseGA",
    optim_params={"epoch": 100, "pop_size": 50},
    seed=0,
)
started = time.perf_counter()
model.fit(data["X"], data["y"])
elapsed = time.perf_counter() - started
errors = model.predict(data["X_test"]).ravel() - data["y_test"]
print(elapsed, np.sqrt(np.mean(errors**2)))
