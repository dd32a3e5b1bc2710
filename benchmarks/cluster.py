"""Check that a Dask cluster on this machine gives the same folds and blend. Needs `distributed`."""

import joblib
import numpy as np
from distributed import Client, LocalCluster

from benchmarks.common import fruit
from chemometrics import make_recipe
from chemometrics.arrays import Floats
from chemometrics.validation.training import train


def results() -> Floats:
    X, y = fruit()
    folds = train("snv+spa+ga-elm", X, y, np.arange(len(y)) % 5).cross_validated
    return np.concatenate([folds, make_recipe("auto").fit(X, y).predict(X)])


def main() -> None:
    here = results()
    with (
        LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        there = results()
        tasks = sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    print(f"{tasks} tasks ran on the cluster; largest difference {abs(here - there).max():.2g}")


if __name__ == "__main__":
    main()
