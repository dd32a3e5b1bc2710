"""`nirapp calibrate` on 2,000 and 20,000 simulated fruit, and one prediction (Linux)."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.common import seconds
from chemometrics.steps import DEFAULT_RECIPE
from nirapp.records.calibration import Calibration
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.predict import predict
from nirapp.tasks.simulate import simulated_session

NIRAPP = [sys.executable, "-m", "nirapp"]


def run(*arguments: object) -> tuple[float, float]:
    """Return the command's seconds and its peak memory in GB."""
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([*NIRAPP, *map(str, arguments)], stdout=quiet, stderr=quiet)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert not process.returncode
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def main() -> None:
    one = session_dataset(simulated_session(1, seed=1))
    with tempfile.TemporaryDirectory() as name:
        model = Path(name) / "model.h5"
        for count in (220, 2000, 20_000):
            run("simulate", session := Path(name) / f"{count}.h5", "--fruit", count)
            for recipe in (DEFAULT_RECIPE, "auto"):
                options = ("--target", "moisture", "-o", model, "--recipe", recipe)
                elapsed, memory = run("calibrate", session, *options)
                each = seconds(partial(predict, Calibration.load(model), one), 100)
                print(
                    f"{recipe} on {count:,} fruit: {elapsed:.1f} s, {memory:.2f} GB; "
                    f"one fruit's prediction {1000 * each:.2f} ms",
                    flush=True,
                )
        elapsed, memory = run(
            "calibrate", session, *options[:4], "--recipe", "pls", "--test", "spxy"
        )
        print(f"pls with SPXY on 20,000 fruit: {elapsed:.1f} s, {memory:.2f} GB")


if __name__ == "__main__":
    main()
