"""Opening DATA: sessions, any other files that hold samples, and folders of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chemometrics.progress import Event, Progress, silent
from instrument.referencing import reflectance
from nirapp.messages import InputError, Message, some
from nirapp.records.dataset import Dataset, texts
from nirapp.records.files import is_hdf5, is_photograph
from nirapp.records.quantities import COUNTS, PERCENT, REFLECTANCE, UNSTATED, looks_like_percent
from nirapp.records.request import ReadOptions
from nirapp.tasks.load.folders import expand, files_below
from nirapp.tasks.load.stacking import joined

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


def _read(path: Path, options: ReadOptions, boxcar: int | None, counts: bool) -> Dataset:
    """Each kind's readers are imported here, since they take longer to load than to predict."""
    if is_hdf5(path):
        from nirapp.records.journal import read_session
        from nirapp.records.session_dataset import session_dataset

        return session_dataset(read_session(path), path.name, boxcar, COUNTS if counts else None)
    from nirapp.formats.reading import read_file
    from nirapp.formats.tables.reference_sheet import with_moisture_in_percent

    return with_moisture_in_percent(read_file(path, options), options.moisture_as)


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
    files, named = expand(paths, skip), set(paths)
    if is_photograph(files[0]):
        from nirapp.formats.photographs import read_photographs

        return read_photographs(files, progress)
    parts: dict[Path, Dataset] = {}

    def read(files: list[Path]) -> None:
        for number, path in enumerate(files):
            progress(Event("reading", number / len(files)))
            part = _read(path, options, boxcar, counts)
            if not part.axis.size and path in named:
                from nirapp.formats.photographs import with_photographs

                part = with_photographs(part, path.parent, progress)
            if not len(part):
                raise InputError("no_samples", "{source} holds no samples.", source=part.source)
            parts[path] = _stated(part if counts or as_given else _referenced(part), options.given)

    read(files)
    # A folder often holds the reference sheet too, and may keep the spectra in one folder a day.
    listed = set(filter(Path.is_dir, paths)) & {path.parent for path in parts}
    barren = listed - {path.parent for path, part in parts.items() if part.axis.size}
    read(
        [one for folder in sorted(barren) for one in files_below(folder, skip) if one not in parts]
    )
    kept = {path: part for path, part in parts.items() if part.axis.size or path in named}
    if not kept:
        raise parts[files[0]].no_spectra()
    dataset = joined(kept, options.numbered_files)
    if passed := [part.source for path, part in parts.items() if path not in kept]:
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
    from nirapp.tasks.load.sheets import attach, read_references

    rows = load_all(paths, options, boxcar=boxcar, skip=[sheet] if sheet else [])
    return attach(rows, read_references(sheet, options)) if sheet else rows
