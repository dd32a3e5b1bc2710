"""Photographs as rows of features, alone or named in a sheet."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from chemometrics.arrays import Floats, Mask, Texts
from chemometrics.companions.feature_names import PHOTO_FEATURES
from chemometrics.errors import DataError
from chemometrics.progress import Event, Progress, silent
from nirapp.formats.spectra import parsing
from nirapp.messages import InputError, Message
from nirapp.records.dataset import Dataset, folded, number_text, texts
from nirapp.records.files import is_photograph, read_start

FILE_HEADINGS = ("file", "photo", "image", "文件", "照片")

MAX_PIXELS = 60_000_000
WATER_LOSS = "water_loss"


def read_photograph(path: Path) -> tuple[Floats, Any, Mask]:
    """Return its features, its pixels and the leaves' mask."""
    try:
        from PIL import Image

        from chemometrics.companions.leaves import leaf_features
    except ImportError:
        raise InputError(
            "no_scikit_image",
            "Photographs need scikit-image. Install it into nirapp's environment: pip install "
            "scikit-image",
        ) from None
    read_start(path, 1)
    with parsing(path.name, "a photograph"), Image.open(path) as file:
        if file.width * file.height > MAX_PIXELS:
            raise ValueError(f"it has more than {MAX_PIXELS:,} pixels")
        pixels = np.asarray(file.convert("RGB"))
    try:
        features, mask = leaf_features(pixels)
    except DataError as error:
        cause = Message(error.code, error.template, **error.values)
        raise InputError(error.code, "{source}: {cause}", source=path.name, cause=cause) from error
    return features, pixels, mask


def _feature_columns(paths: list[Path], progress: Progress) -> dict[str, Texts]:
    rows = []
    for number, path in enumerate(paths):
        progress(Event("photographs", number / len(paths)))
        rows.append(read_photograph(path)[0])
    return {
        name: texts(map(number_text, cells))
        for name, cells in zip(PHOTO_FEATURES, np.transpose(rows), strict=True)
    }


def read_photographs(paths: list[Path], progress: Progress = silent) -> Dataset:
    columns = _feature_columns(paths, progress)
    times = (
        datetime.fromtimestamp(path.stat().st_mtime).astimezone().isoformat(timespec="seconds")
        for path in paths
    )
    columns = {"file": texts(str(path.resolve()) for path in paths), "time": texts(times)} | columns
    names = texts(path.name for path in paths)
    return Dataset.without_spectra(names, columns, source=paths[0].parent.name)


def _water_loss(sheet: Dataset, racks: list[str]) -> Floats:
    """Return (start − now) / start in %, averaged over racks. A run starts at its first row."""
    weights = np.column_stack([sheet.numbers(rack) for rack in racks])
    starts = defaultdict[str, list[int]](list)
    for row, run in enumerate(sheet.optional("run")):
        starts[run].append(row)
    first = weights[[starts[run][0] for run in sheet.optional("run")]]
    if sheet.find("start weight"):
        first = sheet.numbers("start weight")[:, None]
    if not np.all(first > 0) or np.any(weights > 1.05 * first):
        raise InputError(
            "no_start_weight",
            "In {source}, each run's first row must hold its starting weight, which is the "
            "highest.",
            source=sheet.source,
        )
    return np.asarray(100 * np.mean(1 - weights / first, axis=1))


def with_photographs(sheet: Dataset, folder: Path, progress: Progress = silent) -> Dataset:
    """Add the features of the photographs that a sheet names, and water loss from any weights."""
    files = sheet.optional(*FILE_HEADINGS)
    files = files if any(files) else sheet.samples
    paths = [folder / name.replace("\\", "/") for name in files]
    if sheet.find(PHOTO_FEATURES[0]) or not any(map(is_photograph, paths)):
        return sheet
    if unnamed := [
        sample for sample, path in zip(sheet.samples, paths, strict=True) if not is_photograph(path)
    ]:
        raise InputError(
            "no_photograph",
            "In {source}, sample {sample} names no photograph.",
            source=sheet.source,
            sample=unnamed[0],
        )
    columns = sheet.columns | {
        sheet.find(*FILE_HEADINGS) or "file": texts(str(path.resolve()) for path in paths)
    }
    racks = [
        name for name in columns if re.fullmatch(r"(weight|重量) ?\d*( ?\(k?g\))?", folded(name))
    ]
    if racks and not sheet.find(WATER_LOSS):
        columns |= {
            WATER_LOSS: texts(map(number_text, _water_loss(sheet, racks))),
            f"{WATER_LOSS}_unit": texts(["%"] * len(sheet)),
        }
    return replace(sheet, columns=columns | _feature_columns(paths, progress))
