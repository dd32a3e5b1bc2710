"""Bringing data in and out: sessions, any other files that hold samples, and folders of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chemometrics.progress import Event, Progress, silent
from nirapp.messages import InputError, Message, Question, short_list
from nirapp.records.cells import texts
from nirapp.records.dataset import Dataset
from nirapp.records.files import is_hdf5, is_photograph
from nirapp.records.quantities import Quantity, stated
from nirapp.records.request import ReadOptions
from nirapp.tasks.load.folders import expand, files_below, is_prose, is_results_table
from nirapp.tasks.outputs import protect

AS_FOUND = ReadOptions()


def _referenced(dataset: Dataset) -> Dataset:
    """Ocean's JCAMP export holds the counts of a sample, its dark and its reference."""
    roles = dataset.extra.get("role", ())
    if dataset.quantity != Quantity.COUNTS or list(roles) != ["sample", "dark", "reference"]:
        return dataset
    from instrument.referencing import reflectance

    sample = dataset.take(np.array([0]))
    return replace(
        sample,
        samples=texts([Path(dataset.source).stem]),
        values=100 * reflectance(*dataset.values[:, None]),
        quantity=Quantity.PERCENT,
        extra={name: cells for name, cells in sample.extra.items() if name != "role"},
    )


def _read(path: Path, options: ReadOptions, boxcar: int | None, counts: bool) -> Dataset:
    """Each kind's readers are imported here, since they take longer to load than to predict."""
    if is_hdf5(path):
        from nirapp.records.journal import read_session
        from nirapp.records.session_dataset import session_dataset

        quantity = Quantity.COUNTS if counts else None
        return session_dataset(read_session(path), path.name, boxcar, quantity)
    from nirapp.formats.reading import read_file
    from nirapp.formats.tables.reference_sheet import interpret_table

    return interpret_table(read_file(path, options), options)


def _read_together(
    files: list[Path], options: ReadOptions, progress: Progress
) -> tuple[list[Path], Dataset] | None:
    """Return the files that are Ocean's plain text, if they are alike, and their samples."""
    if len(files) < 2:
        return None
    from nirapp.formats.instruments.ocean_folder import read_together
    from nirapp.formats.tables.reference_sheet import interpret_table

    if not (found := read_together(files, progress)):
        return None
    return found[0], interpret_table(found[1], options)


def _holds(folder: Path, files: Iterable[Path]) -> bool:
    return any(path.parent == folder for path in files)


class _Parts:
    """The samples of each file that has been read."""

    def __init__(
        self, read: Callable[[Path], Dataset], named: set[Path], progress: Progress
    ) -> None:
        self._read, self._named, self._progress = read, named, progress
        self.by_file: dict[Path, Dataset] = {}
        self._prose: list[Path] = []

    def add(self, files: Iterable[Path]) -> None:
        done = {*self.by_file, *self._prose}
        wanted = [path for path in files if path not in done]
        for number, path in enumerate(wanted):
            self._progress(Event("reading", number / len(wanted)))
            try:
                self.by_file[path] = self._read(path)
            except InputError as problem:
                if path in self._named or isinstance(problem, Question) or not is_prose(path):
                    raise
                self._prose.append(path)

    @property
    def kept(self) -> dict[Path, Dataset]:
        parts = self.by_file.items()
        return {path: part for path, part in parts if part.axis.size or path in self._named}

    @property
    def passed_over(self) -> list[Path]:
        kept = self.kept
        return [*self._prose, *(path for path in self.by_file if path not in kept)]


def _add_quickly(
    parts: _Parts, files: list[Path], options: ReadOptions, progress: Progress
) -> set[Path]:
    """Read the files, Ocean's plain text all together if it can be. Returns those that were."""
    alike, rows = _read_together(files, options, progress) or ([], None)
    taken = set(alike)
    parts.add(path for path in files if path not in taken)
    if rows is None:
        return set()
    if parts.kept:  # there are others to stack with, in the files' order
        parts.add(alike)
        parts.by_file = {path: parts.by_file[path] for path in files if path in parts.by_file}
        return set()
    from nirapp.tasks.load.stacking import named_after_files

    rows = named_after_files(rows, alike, options.numbered_files)
    parts.by_file[alike[0]] = stated(rows, options.given)
    protect(alike)
    return taken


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

        protect(files)
        return read_photographs(files, progress)

    def read(path: Path) -> Dataset:
        part = _read(path, options, boxcar, counts)
        if not part.axis.size and path in named:
            from nirapp.formats.photographs import with_photographs

            part = with_photographs(part, path.parent, progress)
        if not len(part):
            raise InputError("no_samples", "{source} holds no samples.", source=part.source)
        return stated(part if counts or as_given else _referenced(part), options.given)

    parts = _Parts(read, named, progress)
    with_spectra = _add_quickly(parts, files, options, progress)
    with_spectra |= {path for path, part in parts.by_file.items() if part.axis.size}
    # A folder often holds the reference sheet too, and may keep the spectra in one folder a day.
    for folder in sorted(filter(Path.is_dir, paths)):
        if _holds(folder, files) and not _holds(folder, with_spectra):
            parts.add(files_below(folder, skip))
    kept, passed_over = parts.kept, parts.passed_over
    protect([*kept, *(path for path in passed_over if not is_results_table(path))])
    if not kept:
        raise Dataset.without_spectra(texts([]), source=files[0].name).no_spectra()
    dataset = next(iter(kept.values()))
    if len(kept) > 1 or len(dataset) == 1:
        from nirapp.tasks.load.stacking import stack_files

        dataset = stack_files(kept, options.numbered_files)
    if (dataset.info.is_known("time") & ~dataset.info.is_known("uuid")).any():
        from nirapp.tasks.load.days import apart_by_day

        dataset = apart_by_day(dataset)
    if passed_over:
        return dataset.noting(
            Message(
                "no_spectra_in",
                "Passed over, having no spectra: {files}.",
                files=short_list(dict.fromkeys(path.name for path in passed_over)),
            )
        )
    return dataset


class Source(NamedTuple):
    """Where samples come from, as the commands' DATA and reading options say it."""

    paths: Sequence[Path]
    sheet: Path | None = None  # of reference values
    options: ReadOptions = AS_FOUND
    where: Sequence[str] = ()

    @property
    def files(self) -> list[Path]:
        return [*self.paths, self.sheet] if self.sheet else list(self.paths)

    def read(self, boxcar: int | None = None, progress: Progress = silent) -> Dataset:
        """`boxcar` smooths a session's measured points in place of their own."""
        skip = [self.sheet] if self.sheet else []
        return self.completed(
            load_all(self.paths, self.options, boxcar=boxcar, skip=skip, progress=progress)
        )

    def completed(self, rows: Dataset) -> Dataset:
        """Return the rows that meet the conditions, with the sheet's values."""
        if self.sheet:
            from nirapp.tasks.load.sheets import attach, read_sheet

            rows = attach(rows, read_sheet(self.sheet, self.options))
        return rows.where(self.where)


def rows_of(data: Source | Dataset, boxcar: int | None = None) -> Dataset:
    return data if isinstance(data, Dataset) else data.read(boxcar)


def load(
    path: str | Path,
    options: ReadOptions = AS_FOUND,
    where: Sequence[str] = (),
    boxcar: int | None = None,
) -> Dataset:
    """Return one row for each spectrum of a session, or of any file or folder that is read.

    Raises `InputError` with the cause, or a `Question` that one of the `options` settles.
    """
    return Source([Path(path)], options=options, where=where).read(boxcar)
