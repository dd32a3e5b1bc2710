"""`nirapp calibrate` on 2,000 and 20,000 simulated fruit, and one prediction (Linux)."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.common import run_nirapp, seconds
from chemometrics.steps import DEFAULT_RECIPE
from nirapp.records.calibration import Calibration
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.bench.simulate import simulated_session
from nirapp.tasks.predict import predict


def main() -> None:
    one = session_dataset(simulated_session(1, seed=1))
    with tempfile.TemporaryDirectory() as name:
        model = Path(name) / "model.h5"
        for count in (220, 2000, 20_000):
            run_nirapp("simulate", session := Path(name) / f"{count}.h5", "--fruit", count)
            for recipe in (DEFAULT_RECIPE, "auto"):
                options = ("--target", "moisture", "-o", model, "--recipe", recipe)
                elapsed, memory = run_nirapp("calibrate", session, *options)
                each = seconds(partial(predict, Calibration.load(model), one), 100)
                print(
                    f"{recipe} on {count:,} fruit: {elapsed:.1f} s, {memory:.2f} GB; "
                    f"one fruit's prediction {1000 * each:.2f} ms",
                    flush=True,
                )
        elapsed, memory = run_nirapp(
            "calibrate", session, *options[:4], "--recipe", "pls", "--test", "spxy"
        )
        print(f"pls with SPXY on 20,000 fruit: {elapsed:.1f} s, {memory:.2f} GB")


if __name__ == "__main__":
    main()
