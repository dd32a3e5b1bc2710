"""Photographs as rows of features, alone or named in a sheet."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from chemometrics.arrays import Floats, Mask
from chemometrics.companions.feature_names import PHOTO_FEATURES
from chemometrics.errors import DataError
from chemometrics.progress import Event, Progress, silent
from nirapp.formats.spectra import parsing
from nirapp.messages import InputError, Message
from nirapp.records.cells import blanks, folded, numbered, texts
from nirapp.records.dataset import Dataset
from nirapp.records.files import is_photograph, read_start
from nirapp.records.references import ReferenceColumn, References
from nirapp.records.sample_info import SampleInfo
from nirapp.records.targets import Target

FILE_HEADINGS = ("file", "photo", "image", "文件", "照片")

MAX_PIXELS = 60_000_000
WATER_LOSS = "water_loss"
_WEIGHT = re.compile(r"(weight|重量) ?\d*( ?\(k?g\))?")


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


def _features(paths: list[Path], progress: Progress) -> References:
    rows = []
    for number, path in enumerate(paths):
        progress(Event("photographs", number / len(paths)))
        rows.append(read_photograph(path)[0])
    return {
        Target(name): ReferenceColumn.of(values)
        for name, values in zip(PHOTO_FEATURES, np.transpose(rows), strict=True)
    }


def read_photographs(paths: list[Path], progress: Progress = silent) -> Dataset:
    """Return one row a photograph, with its features and the time of its file."""
    features = _features(paths, progress)
    times = [datetime.fromtimestamp(int(path.stat().st_mtime)).astimezone() for path in paths]
    return Dataset.without_spectra(
        texts(path.name for path in paths),
        references=features,
        info=SampleInfo.of(len(paths), time=np.array(times, dtype=object)),
        extra={"file": texts(str(path.resolve()) for path in paths)},
        source=paths[0].parent.name,
    )


def file_heading(table: Dataset) -> str | None:
    """Return the heading of the column that names each row's photograph."""
    return next((heading for heading in table.extra if folded(heading) in FILE_HEADINGS), None)


def photograph_of(table: Dataset, row: int) -> Path | None:
    heading = file_heading(table)
    path = Path(table.extra[heading][row]) if heading else None
    return path if path and is_photograph(path) and path.exists() else None


def _water_loss(sheet: Dataset, weight_headings: list[str]) -> Floats:
    """Return the mean (start − now) / start in %. A run starts at its first row."""
    weights = np.column_stack([sheet.numbers(heading) for heading in weight_headings])
    runs = numbered(sheet.column("run") if sheet.has("run") else blanks(len(sheet)))
    first = weights[np.unique(runs, return_index=True)[1][runs]]
    if sheet.has("start weight"):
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
    heading = file_heading(sheet)
    files = sheet.extra[heading] if heading else sheet.samples
    paths = [folder / name.replace("\\", "/") for name in files]
    if not any(map(is_photograph, paths)) or sheet.has(PHOTO_FEATURES[0]):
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
    references = dict(sheet.references)
    weights = [one for one in sheet.headings.values() if _WEIGHT.fullmatch(folded(one))]
    if weights and not sheet.has(WATER_LOSS):
        references[Target(WATER_LOSS, "%")] = ReferenceColumn.of(_water_loss(sheet, weights))
    return replace(
        sheet,
        references=references | _features(paths, progress),
        extra=sheet.extra | {heading or "file": texts(str(path.resolve()) for path in paths)},
    )
