"""Opening DATA: sessions, any other files that hold samples, and folders of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chemometrics.progress import Event, Progress, silent
from instrument.referencing import reflectance
from nirapp.formats.reading import PHOTO_SUFFIXES, read_file
from nirapp.formats.reference_sheet import with_moisture_in_percent
from nirapp.messages import InputError, Message, some
from nirapp.records.dataset import Dataset, texts
from nirapp.records.files import is_hdf5
from nirapp.records.journal import read_session
from nirapp.records.quantities import COUNTS, PERCENT, REFLECTANCE, UNSTATED, looks_like_percent
from nirapp.records.request import ReadOptions
from nirapp.records.session_dataset import session_dataset
from nirapp.tasks.folders import expand, fruit_names
from nirapp.tasks.joining import joined
from nirapp.tasks.references import attach, read_references

AS_FOUND = ReadOptions()


def _referenced(dataset: Dataset) -> Dataset:
    """Ocean's JCAMP export holds the counts of a sample, its dark and its reference."""
    roles = list(dataset.optional("role"))
    if dataset.quantity != COUNTS or roles != ["sample", "dark", "reference"]:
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
        single, fruit_names([files[n].stem for n in single], options.numbered_files), strict=True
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
        joined([parts[n] for n in kept], [families[n] for n in kept])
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
