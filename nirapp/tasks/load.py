"""Opening DATA: sessions, any other files that hold samples, and folders of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from chemometrics.progress import Event, Progress, silent
from instrument.referencing import reflectance
from nirapp.formats.reading import PHOTO_SUFFIXES, read_file
from nirapp.formats.reference_sheet import with_moisture_in_percent
from nirapp.messages import InputError, Message, Question, some
from nirapp.records import hdf5
from nirapp.records.dataset import Dataset, same_axis, texts
from nirapp.records.files import is_hdf5, reading
from nirapp.records.journal import read_session
from nirapp.records.quantities import COUNTS, PERCENT, REFLECTANCE, UNSTATED, looks_like_percent
from nirapp.records.request import ReadOptions
from nirapp.records.session_dataset import natural_key, session_dataset, unique_labels
from nirapp.tasks.references import attach, read_references

AS_FOUND = ReadOptions()
SURELY_POINTS, MAX_POINTS = 5, 12  # the highest number in names like A12_3
OTHER_SCALE = 20  # times the level of the rest
_NOT_DATA = re.compile(r"^[.~]|\.(journal(-wal|-shm)?|pdf|svg|md|log|ini|db|docx?)$", re.IGNORECASE)


def _referenced(dataset: Dataset) -> Dataset:
    """Ocean's JCAMP export holds the counts of a sample, its dark and its reference."""
    if dataset.quantity != COUNTS or list(dataset.optional("role")) != [
        "sample",
        "dark",
        "reference",
    ]:
        return dataset
    columns = {name: cells[:1] for name, cells in dataset.columns.items() if name != "role"}
    samples = texts([Path(dataset.source).stem])
    share = reflectance(*dataset.values[:, None])
    return replace(dataset, samples=samples, values=100 * share, columns=columns, quantity=PERCENT)


def _stated(dataset: Dataset, given: str) -> Dataset:
    if given and dataset.quantity == UNSTATED:
        dataset = replace(dataset, quantity=given)
        if given == REFLECTANCE and looks_like_percent(dataset.values):
            raise InputError(
                "percent_reflectance",
                "The values in {source} are too large for a reflectance from 0 to 1. "
                "Give them as percent-reflectance.",
                source=dataset.source,
            )
    return dataset


def expand(paths: Sequence[Path], skip: Sequence[Path] = ()) -> list[Path]:
    """Replace each folder by its files, with A2 before A10."""

    files, skipped = [], {path.resolve() for path in skip}
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        with reading(path):
            inside = [
                one for one in path.iterdir() if one.is_file() and not _NOT_DATA.search(one.name)
            ]
        inside = [
            one
            for one in inside
            if one.resolve() not in skipped and hdf5.kind_of(one) != hdf5.CALIBRATION
        ]
        photos = [one for one in inside if one.suffix.lower() in PHOTO_SUFFIXES]
        inside = (
            photos
            if len(photos) > len(inside) / 2
            else [one for one in inside if one not in photos]
        )
        if not inside:
            raise InputError("empty_folder", "The folder {path} holds no data files.", path=path)
        files += sorted(inside, key=lambda one: natural_key(one.name))
    return list({path.resolve(): path for path in files}.values())


def _fruit_names(stems: list[str], numbered_files: str) -> list[str]:
    """A12_1, A12_2 and A12_3 are points of A12; but run_1 … run_50 are fifty samples."""
    matches = [re.fullmatch(r"(.+)_(\d{1,2})", stem) for stem in stems]
    numbers = defaultdict(list)
    for match in filter(None, matches):
        numbers[match[1]].append(int(match[2]))
    highest = max(map(max, numbers.values()), default=0)
    is_regular = len(numbers) > 1 and len(set(map(len, numbers.values()))) == 1
    if not numbered_files and SURELY_POINTS < highest <= MAX_POINTS and not is_regular:
        raise Question(
            "numbered_files",
            "Files numbered like {names} may be the points of one fruit, or separate samples.",
            choices=("points", "samples"),
            names=some((match[0] for match in matches if match), 3),
        )
    if numbered_files == "samples" or (not numbered_files and highest > MAX_POINTS):
        return stems
    return [match[1] if match else stem for match, stem in zip(matches, stems, strict=True)]


def _require_compatible(parts: Sequence[Dataset]) -> None:
    for other in parts[1:]:
        if not same_axis(parts[0].axis, other.axis):
            raise InputError(
                "axes_differ",
                "{one} and {other} are on different wavelength axes.",
                one=parts[0].source,
                other=other.source,
            )
    unstated = [part.source for part in parts if part.quantity == UNSTATED]
    if unstated and len(unstated) < len(parts):
        raise Question(
            "given",
            "{files} does not say what its spectra are, so it cannot join those that do.",
            choices=(REFLECTANCE, PERCENT, "absorbance"),
            files=some(unstated, 3),
        )
    levels = np.array(
        [np.median(np.nan_to_num(part.values[:200])) if part.axis.size else 0 for part in parts]
    )
    is_high = (levels > 2) & (levels > OTHER_SCALE * np.max(levels, where=levels <= 2, initial=0))
    if len({part.quantity for part in parts}) == 1 and is_high.any() and (levels <= 1.2).any():
        odd = is_high if is_high.mean() <= 0.5 else ~is_high
        raise InputError(
            "mixed_scales",
            "{files} is on another scale than the rest, as percent is beside 0–1. "
            "Save them all on one scale, or import each kind by itself with --given.",
            files=some(part.source for part, is_odd in zip(parts, odd, strict=True) if is_odd),
        )


def _join(parts: Sequence[Dataset], families: Sequence[object]) -> Dataset:
    """Stack files. Equal ids are replicates within a family, and different samples across them."""
    first = parts[0]
    _require_compatible(parts)
    keys = [
        (family, label)
        for family, part in zip(families, parts, strict=True)
        for label in part.samples
    ]
    distinct = list(dict.fromkeys(keys))
    labels = dict(zip(distinct, unique_labels(label for _, label in distinct), strict=True))
    names = {name.casefold(): name for part in reversed(parts) for name in part.columns}
    notes = list({note.code: note for part in parts for note in part.notes}.values())
    if repeated := [
        label for label, count in Counter(label for _, label in distinct).items() if count > 1
    ]:
        notes.append(
            Message(
                "ids_repeat",
                "These ids are in more than one file, and were kept apart by adding (2): {ids}.",
                ids=some(repeated),
            )
        )
    return replace(
        first,
        samples=texts(labels[key] for key in keys),
        values=np.concatenate([part.converted(first.quantity).values for part in parts]),
        columns={
            name: np.concatenate([part.optional(name) for part in parts]) for name in names.values()
        },
        source=some((part.source for part in parts), 3),
        notes=tuple(notes),
    )


def load_all(
    paths: Sequence[Path],
    options: ReadOptions = AS_FOUND,
    *,
    boxcar: int | None = None,
    counts: bool = False,
    as_given: bool = False,
    skip: Sequence[Path] = (),
    progress: Progress = silent,
) -> Dataset:
    """Return one row a spectrum. `boxcar` and `counts` say how to present a session's points."""
    files, parts = expand(paths, skip), []
    if files[0].suffix.lower() in PHOTO_SUFFIXES:
        from nirapp.formats.photographs import read_photographs

        return read_photographs(files, progress)
    for number, path in enumerate(files):
        progress(Event("reading", number / len(files)))
        if is_hdf5(path):
            part = session_dataset(
                read_session(path), path.name, boxcar, COUNTS if counts else None
            )
        else:
            part = with_moisture_in_percent(read_file(path, options), options.moisture_as)
        if not part.axis.size and path in paths:
            from nirapp.formats.photographs import with_photographs

            part = with_photographs(part, path.parent, progress)
        if not len(part):
            raise InputError("no_samples", "{source} holds no samples.", source=part.source)
        parts.append(_stated(part if counts or as_given else _referenced(part), options.given))
    single = [n for n, part in enumerate(parts) if list(part.samples) == [files[n].stem]]
    for n, name in zip(
        single, _fruit_names([files[n].stem for n in single], options.numbered_files), strict=True
    ):
        parts[n] = replace(parts[n], samples=texts([name]))
    families = list(files)
    for n in single:
        families[n] = files[n].parent
    # A folder of spectra often holds its reference sheet too.
    named = set(paths)
    kept = [n for n, part in enumerate(parts) if part.axis.size or files[n] in named]
    if not kept:
        raise parts[0].no_spectra()
    dataset = (
        _join([parts[n] for n in kept], [families[n] for n in kept])
        if len(kept) > 1
        else parts[kept[0]]
    )
    if passed := [parts[n].source for n in sorted(set(range(len(parts))) - set(kept))]:
        return dataset.noting(
            Message("no_spectra_in", "Passed over, having no spectra: {files}.", files=some(passed))
        )
    return dataset


def load(
    path: Path,
    options: ReadOptions = AS_FOUND,
    where: Sequence[str] = (),
    boxcar: int | None = None,
) -> Dataset:
    return load_all([path], options, boxcar=boxcar).where(where)


def load_with_references(
    paths: Sequence[Path], sheet: Path | None, options: ReadOptions, boxcar: int | None = None
) -> Dataset:
    rows = load_all(paths, options, boxcar=boxcar, skip=[sheet] if sheet else [])
    return attach(rows, read_references(sheet, options)) if sheet else rows
