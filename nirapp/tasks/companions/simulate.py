"""Simulated data for the companion studies, each with a planted truth."""

import io
from pathlib import Path

import numpy as np

from chemometrics.arrays import Floats
from nirapp.formats.writing import Output, csv_file
from nirapp.records.files import make_folder, write_atomically
from nirapp.records.session_writer import require_unused

INFLUENTIAL_ROWS = (10, 60, 150)  # of the cane table, from 1
TRUE_WINDOWS = ("temp4–7", "rain9–11")  # of sugar in the weather table


def _cane(rng: np.random.Generator, folder: Path) -> dict[str, Floats | list[str]]:
    brix, cake = rng.normal(18, 1.6, 204), rng.normal(150, 12, 204)
    rows = np.array(INFLUENTIAL_ROWS) - 1
    brix[rows], cake[rows] = (22.5, 13.5, 22), (120, 180, 182)
    pol = (
        0.86 * brix - 0.018 * (cake - 150) + 0.03 * (brix - 18) ** 2 - 1.5 + rng.normal(0, 0.3, 204)
    )
    pol[rows] += (-3, 3, 3)
    return {"brix": brix, "cake_weight": cake, "pol": pol}


def _weather(rng: np.random.Generator, folder: Path) -> dict[str, Floats | list[str]]:
    series = {
        "temp": rng.normal(20, 2, (14, 115)),
        "rain": rng.gamma(4, 12, (14, 115)),
        "sun": rng.normal(55, 12, (14, 115)),
    }
    soil = {
        "soil_ph": rng.normal(6, 0.6, 115),
        "soil_potassium": rng.normal(150, 35, 115),
        "altitude": rng.normal(1500, 250, 115),
    }
    sugar = (
        2 * series["temp"][3:7].mean(axis=0)
        - 0.04 * series["rain"][8:11].sum(axis=0)
        + 1.6 * soil["soil_ph"]
        - 16
    )
    nicotine = 0.02 * series["sun"][5:8].sum(axis=0) - 0.006 * soil["soil_potassium"]
    periods = {
        f"{name}{n}": cells
        for name, table in series.items()
        for n, cells in enumerate(table, start=1)
    }
    return {
        **periods,
        **soil,
        "sugar": sugar + rng.normal(0, 0.5, 115),
        "nicotine": nicotine + rng.normal(0, 0.12, 115),
    }


def _leaves(rng: np.random.Generator, folder: Path) -> dict[str, Floats | list[str]]:
    """Drying turns the leaf from green to brown and wrinkles it. Its blue carries nothing."""
    from PIL import Image

    make_folder(folder)
    down, across = np.mgrid[-1:1:120j, -1:1:160j]
    files, runs, weights = [], [], []
    for run in range(1, 7):
        start = rng.uniform(900, 1100)
        for frame, loss in enumerate(0.85 * np.linspace(0, 1, 12) ** rng.uniform(0.8, 1.3)):
            leaf = (across / 0.8) ** 2 + (down / (0.7 - 0.2 * loss)) ** 2 < 1
            colour = np.array([60 + 130 * loss, 150 - 35 * loss, 40]) + rng.normal(0, [1.5, 1.5, 8])
            wrinkles = 30 * loss * np.sin(25 * across + 6 * np.sin(7 * down))
            pixels = np.where(leaf[..., None], colour + wrinkles[..., None], 240) + rng.normal(
                0, 3, (120, 160, 3)
            )
            Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
                buffer := io.BytesIO(), "PNG"
            )
            files.append(f"{folder.name}/simulated-{run}-{frame:02}.png")
            write_atomically(folder.parent / files[-1], [buffer.getvalue()])
            runs.append(f"cure {run}")
            weights.append(start * (1 - loss))
    return {"file": files, "run": runs, "weight": np.array(weights)}


KINDS = {"cane": _cane, "weather": _weather, "leaves": _leaves}


def simulate_study(kind: str, path: Path, seed: int) -> None:
    require_unused(path)
    table = KINDS[kind](np.random.default_rng(seed), path.with_name(f"{path.stem}-photos"))
    columns = {
        name: [c if isinstance(c, str) else f"{c:.6g}" for c in cells]
        for name, cells in table.items()
    }
    count = len(next(iter(columns.values())))
    samples = [str(row + 1) for row in range(count)]
    output = Output({"sample": samples, **columns, "simulated": ["true"] * count})
    write_atomically(path, csv_file(output))
