"""The review page: what is open, and what can be done with it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShortcut, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from chemometrics.arrays import Floats, Indices
from chemometrics.progress import Progress
from nirapp.gui.dialogs import ask_folder, ask_open, ask_open_many, ask_save
from nirapp.gui.jobs import JobBar, waited_for
from nirapp.gui.keeping.sign_in import as_manager
from nirapp.gui.load.preview import Preview
from nirapp.gui.plots import mark_simulated
from nirapp.gui.review.cells import heading
from nirapp.gui.review.corrections import CorrectionDialogs
from nirapp.gui.review.fruit_table import FruitTable
from nirapp.gui.review.log import Log
from nirapp.gui.review.views import Views
from nirapp.gui.widgets import STRETCH, Banner, column, label, menu_button, row, text_field
from nirapp.messages import InputError, Message, clipped, short_list, tr
from nirapp.records.calibration import Calibration
from nirapp.records.dataset import Dataset
from nirapp.records.rows import Fruit, Row
from nirapp.reports.wording import marked, share_text
from nirapp.tasks.lab import Stored
from nirapp.tasks.load import exporting
from nirapp.tasks.load.folders import expand, sessions_among
from nirapp.tasks.load.importing import import_into, save_session, with_import
from nirapp.tasks.load.stamps import stamp
from nirapp.tasks.review.browse import Applied, Review, open_review
from nirapp.tasks.review.corrections import Corrections, import_as_edits
from nirapp.tasks.review.filtering import matching
from nirapp.tasks.review.table import table_columns, table_output
from nirapp.tasks.workspace import MAX_RECENT, Workspace

UNDONE = Message("change_undone", "The last change was undone.")
RECORDED = Message("change_recorded", "The change is in the log. Ctrl+Z undoes it.")
Loaded = tuple[Review, list[Applied], list[Message]]


class ReviewPage(QWidget):
    history_changed = Signal()

    def __init__(self, workspace: Workspace, bench_session: Callable[[], Path | None]) -> None:
        super().__init__()
        self.workspace, self._bench_session = workspace, bench_session
        self.review: Review | None = None
        self.applied: list[Applied] = []
        self.distances: Floats | None = None
        self._undo: list[Sequence[Row]] = []
        self._stamp: object = None
        self.banner, self.title = Banner(), label(tone="faint")
        self.job = JobBar(self.banner.say)
        self.mapping = JobBar(self.banner.say)
        self.table, self.views = FruitTable(), Views(self.banner.say)
        self.filter = text_field(hint=tr("Filter (Ctrl+F): any text, or lot=L4 verdict=ok"))
        self.filter.textChanged.connect(self._show)
        self.table.picked.connect(lambda: self.views.mark(self.table.selected))
        self.views.picked.connect(self.table.select)
        QShortcut("Ctrl+Z", self).activated.connect(lambda: self.banner.attempt(self.undo))
        QShortcut("Ctrl+F", self).activated.connect(self.filter.setFocus)
        self._lay_out()

    def _lay_out(self) -> None:
        def menu(title: str, *items: tuple[str, Callable[[], Message | None]]) -> QWidget:
            return menu_button(
                title, [(text, partial(self.banner.attempt, act)) for text, act in items]
            )

        folder = self.workspace.folder
        bar = row(
            menu(
                tr("&Open"),
                (
                    tr("Sessions or files…"),
                    lambda: self.open(ask_open_many(self, tr("Open"), folder)),
                ),
                (tr("A folder…"), lambda: self.open(ask_folder(self, folder))),
                (tr("The session at the bench"), self._open_current),
            ),
            menu(
                tr("&Session"),
                (tr("Save as a new session…"), self.save_as),
                (
                    tr("Import spectra into it…"),
                    lambda: self.import_files(ask_open_many(self, tr("Import"), folder)),
                ),
                (
                    tr("Import reference values…"),
                    lambda: self.import_sheet(ask_open(self, tr("Import"), folder, any_data=True)),
                ),
                (tr("Export spectra…"), lambda: self.export(spectra=True)),
                (tr("Export the table…"), lambda: self.export(spectra=False)),
            ),
            menu(
                tr("&Correct"),
                (tr("Id or lot…"), self.correct_id),
                (tr("Reference value…"), self.correct_value),
                (tr("Exclude or include…"), self.exclude),
                (tr("Undo") + "\tCtrl+Z", self.undo),
            ),
            menu(
                tr("&Predict"),
                (
                    tr("Apply a calibration…"),
                    lambda: self.apply(ask_open(self, tr("Apply a calibration"), folder)),
                ),
                (tr("Suggest samples for reference analysis"), self.suggest),
            ),
            self.title,
            STRETCH,
        )
        left = QWidget()
        left.setLayout(listing := column(self.filter, (self.table, 1)))
        listing.setContentsMargins(0, 0, 0, 0)
        splitter = QSplitter(childrenCollapsible=False)
        for part in (left, self.views):
            splitter.addWidget(part)
        splitter.setSizes([560, 780])
        self.setLayout(column(bar, self.banner, (splitter, 1), self.job, self.mapping))

    def _load(
        self, work: Callable[[], tuple[Review, list[Message]]], *, writes: bool = False
    ) -> None:
        lab, calibrations = self.workspace.lab, [one.calibration for one in self.applied]

        def load(progress: Progress) -> Loaded:
            review, notes = work()
            self._stamp = stamp([review.path]) if review.path else ()
            table_columns(review, [], None)  # computed here, off the GUI thread
            return review, [review.apply(lab, one) for one in calibrations], notes

        self.job.start(tr("Working…"), load, self._loaded, cancellable=not writes)

    def _loaded(self, loaded: Loaded) -> None:
        self.review, self.applied, notes = loaded
        review, self.distances = self.review, None
        self.banner.say(*notes)
        mark_simulated(self, review.session.simulated)
        self._show()
        log = Log(review.session)
        self.views.log.show_rows(log.headings, len(log), log.cells)
        self.mapping.start(
            tr("Finding outliers…"), review.outlier_distances, self._mapped, cancellable=False
        )
        self.history_changed.emit()

    def _mapped(self, distances: Floats | None) -> None:
        self.distances = distances
        self._show()

    def _show(self) -> None:
        if review := self.review:
            columns = table_columns(review, self.applied, self.distances)
            rows = matching(columns, self.filter.text(), heading)
            self.views.show_review(review, columns, rows[review.included[rows]])
            self.table.show_fruit(columns, rows)
            name = clipped(review.path.name, 40) if review.path else tr("not saved")
            count = share_text(len(rows), len(review.facts))
            used = [
                f"{letter}: {clipped(one.calibration.name, 30)}"
                for letter, one in zip("AB", self.applied, strict=False)
            ]
            self.title.setText(" · ".join([marked(name, review.session.simulated), count, *used]))

    def open(self, paths: Sequence[Path]) -> None:
        """Several sessions are shown merged. Other files are previewed first."""
        files = expand(paths)
        sessions = sessions_among(files)

        def show(rows: Dataset | None) -> None:
            self.applied, self._undo = [], []
            self.table.clearSelection()
            self.table.scrollToTop()
            self.filter.clear()
            self._load(partial(open_review, self.workspace.lab, self.workspace.who, sessions, rows))

        if len(sessions) < len(files):
            Preview(
                self, [path for path in files if path not in sessions] if sessions else paths, show
            ).open()
        elif sessions:
            show(None)
            for path in sessions[:MAX_RECENT]:
                self.workspace.remember(path)

    def _open_current(self) -> None:
        if not (path := self._bench_session()):
            raise InputError("no_bench_session", "No session is open at the bench.")
        self.open([path])

    def showEvent(self, event: QShowEvent) -> None:
        """The bench or the oven may have added to the session meanwhile."""
        path = self.review.path if self.review else None
        if path and not self.job.busy and stamp([path]) != self._stamp:
            self._load(partial(open_review, self.workspace.lab, self.workspace.who, [path]))

    def _opened(self) -> Review:
        if not self.review:
            raise InputError("nothing_open", "Open a session or some files first.")
        return self.review

    def _saved(self) -> Path:
        if not (path := self._opened().path):
            raise InputError(
                "not_saved", "Save this as a session first, so that changes are logged."
            )
        return path

    def save_as(self) -> None:
        session, lab, who = self._opened().session, self.workspace.lab, self.workspace.who
        path = ask_save(self, tr("Save as a new session"), self.workspace.new_session_path())

        def write() -> tuple[Review, list[Message]]:
            assert path
            stored = save_session(lab, who, session, path)
            return Review(stored.session, path), stored.notes

        if path:
            self._undo = []
            self._load(write, writes=True)
            self.workspace.remember(path)

    def _import(self, spectra: Dataset | None, sheet: Dataset | None) -> None:
        review, lab, who = self._opened(), self.workspace.lab, self.workspace.who

        def write() -> tuple[Review, list[Message]]:
            if not review.path:
                session, notes = with_import(review.session, who, spectra, sheet)
                return Review(session, None), notes
            before = lab.read(review.path)
            stored = import_into(lab, who, review.path, spectra, sheet)
            if added := import_as_edits(before, stored.session):
                self._undo = [*self._undo, added]
            return Review(stored.session, review.path), stored.notes

        self._load(write, writes=True)

    def import_files(self, paths: Sequence[Path]) -> None:
        if paths and self._opened():
            Preview(self, paths, lambda rows: self._import(rows, None)).open()

    def import_sheet(self, path: Path | None) -> None:
        if path and self._opened():
            Preview(self, [path], lambda sheet: self._import(None, sheet), is_sheet=True).open()

    def export(self, *, spectra: bool) -> None:
        review, rows = self._opened(), self.table.order
        rows = rows[review.included[rows]] if spectra else rows
        if not rows.size:
            raise InputError("nothing_shown", "The table shows no samples that could be exported.")
        suggestion = (review.path or self.workspace.folder / "export").with_suffix(".csv")
        others = (".xlsx", ".jdx") if spectra else (".xlsx",)
        if path := ask_save(self, tr("Export"), suggestion, *others):
            table = table_output(self.table.columns, rows, simulated=review.session.simulated)
            done = Message(
                "exported",
                "{count} of {total} samples were saved as {path}.",
                count=len(rows),
                total=len(review.facts),
                path=path,
            )
            self.job.start(
                tr("Working…"),
                lambda _: exporting.save(review.exported(rows) if spectra else table, path),
                lambda _: self.banner.say(done, tone="good"),
                cancellable=False,
            )

    def _selected(self) -> list[Fruit]:
        self._saved()
        if not self.table.selected.size:
            raise InputError("nothing_selected", "Select a sample in the table first.")
        return list(self._opened().session[Fruit].take(self.table.selected))

    def _corrections(self) -> Corrections:
        path = self._saved()
        return Corrections(self.workspace.lab, as_manager(self, self.workspace), path)

    def _show_stored(self, stored: Stored, said: Message) -> None:
        review = Review(stored.session, self._saved())
        self._load(lambda: (review, [said, *stored.notes]), writes=True)

    def _dialogs(self) -> CorrectionDialogs:
        def corrected(stored: Stored) -> None:
            if stored.rows:
                self._undo = [*self._undo, stored.rows]
                self._show_stored(stored, RECORDED)

        return CorrectionDialogs(self, self._corrections(), corrected)

    def correct_id(self) -> None:
        if len(fruit := self._selected()) > 1:
            self._dialogs().correct_lot(fruit)
        else:
            self._dialogs().correct_id(fruit[0])

    def correct_value(self) -> None:
        if len(fruit := self._selected()) > 1:
            raise InputError("select_one", "Select only the one whose value is to be corrected.")
        self._dialogs().correct_value(self._opened().session, fruit[0])

    def exclude(self) -> None:
        review, fruit = self._opened(), self._selected()
        points = review.points_of(int(self.table.selected[0])) if len(fruit) == 1 else []
        self._dialogs().exclude(fruit, points)

    def undo(self) -> None:
        if not self._undo:
            raise InputError("no_correction", "There is no correction to undo.")
        stored = waited_for(partial(self._corrections().undo, self._undo[-1]))
        self._undo = self._undo[:-1]
        self._show_stored(stored, UNDONE)

    def apply(self, path: Path | None) -> None:
        """The last two calibrations applied stand side by side."""
        review = self._opened()

        def show(applied: Applied) -> None:
            self.applied = [*self.applied[-1:], applied]
            self.banner.say(*applied.notes)
            self._show()
            self.views.compare_newest()

        if path:
            self.job.start(
                tr("Working…"),
                lambda _: review.apply(self.workspace.lab, Calibration.load(path)),
                show,
            )

    def suggest(self) -> None:
        from nirapp.tasks.review.suggest import USUAL_COUNT, suggest

        review = self._opened()
        calibration = self.applied[-1].calibration if self.applied else None

        def show(rows: Indices) -> None:
            self.filter.clear()
            self.table.select(rows)
            ids = short_list(review.facts.samples[rows], USUAL_COUNT)
            self.banner.say(
                Message(
                    "suggested", "Send these for reference analysis, in this order: {ids}.", ids=ids
                )
            )

        self.job.start(
            tr("Working…"),
            lambda _: suggest(self.workspace.lab, review, USUAL_COUNT, calibration),
            show,
        )
