"""Showing how files were read, before anything is done with them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from nirapp.gui.dialogs import FormDialog, ask_question
from nirapp.gui.jobs import JobBar
from nirapp.gui.load.encodings import encoding_choice, is_about_encoding
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import choice, form, label, text_field
from nirapp.messages import Question, Templated, tr
from nirapp.records.columns import text_columns
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import STATED, Quantity
from nirapp.records.request import ReadOptions
from nirapp.reports.figures import spectra_plot
from nirapp.reports.wording import count_text, quantity_text
from nirapp.tasks.load.importing import of_lot, read_spectra
from nirapp.tasks.load.sheets import determined_by, read_sheet
from nirapp.tasks.oven.methods import METHODS

SHOWN_COLUMNS = 8


class Preview(FormDialog):
    """`confirmed` gets the dataset: spectra, or for `is_sheet` reference values."""

    def __init__(
        self,
        parent: QWidget,
        paths: Sequence[Path],
        confirmed: Callable[[Dataset], None],
        *,
        is_sheet: bool = False,
    ) -> None:
        self._paths = paths
        self._is_sheet = is_sheet
        self._options = ReadOptions()
        self.dataset: Dataset | None = None
        self.job, self.summary = JobBar(self._refuse), label(wrap=True)
        self.table, self.plot = TableView(), ExportablePlot(tr("The spectra will appear here."))
        self.given = choice([(tr("not stated"), ""), *((quantity_text(q), q) for q in STATED)])
        self.lot, self.basis = text_field(hint=tr("optional")), text_field(hint=tr("optional"))
        self.method = choice([("", ""), *((one.name, one.basis) for one in METHODS.values())])
        self.method.setEditable(True)
        self.method.activated.connect(lambda: self.basis.setText(self.method.currentData() or ""))
        if is_sheet:
            fields = form((tr("Reference method"), self.method), (tr("Basis"), self.basis))
        else:
            fields = form((tr("The spectra are"), self.given), (tr("Lot"), self.lot))

        self._fields, self.encoding = fields, encoding_choice()
        self.encoding.activated.connect(
            lambda: self.answer("encoding", self.encoding.currentData())
        )
        fields.addRow(tr("Text encoding"), self.encoding)
        fields.setRowVisible(self.encoding, False)

        def submit() -> None:
            assert self.dataset
            if is_sheet:
                confirmed(determined_by(self.dataset, self.method.currentText(), self.basis.text()))
            else:
                confirmed(of_lot(self.dataset, self.lot.text()))

        parts = (self.summary, (self.table, 1), (self.plot, 1), fields, self.job)
        super().__init__(parent, tr("Is this read correctly?"), submit, *parts)
        self.plot.setVisible(not is_sheet)
        self.given.activated.connect(lambda: self.answer("given", self.given.currentData()))
        self.finished.connect(self.job.stop)
        self.resize(760, 600)
        self._read()

    def answer(self, option: str, value: str) -> None:
        self._options = replace(self._options, **{option: value})
        self._read()

    def _read(self) -> None:
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(False)
        paths, options = self._paths, self._options
        if self._is_sheet:
            self.job.start(tr("Reading…"), lambda _: read_sheet(paths[0], options), self._show)
        else:
            self.job.start(
                tr("Reading…"),
                lambda progress: read_spectra(paths, options, progress=progress),
                self._show,
            )

    def _refuse(self, problem: Templated) -> None:
        if isinstance(problem, Question):
            ask_question(self, problem, lambda value: self.answer(problem.code, value))
        self.banner.say(problem)
        self._offer_encoding([problem])

    def _offer_encoding(self, messages: Sequence[Templated]) -> None:
        if is_about_encoding(messages):
            self._fields.setRowVisible(self.encoding, True)

    def _show(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(True)
        self.banner.say(*dataset.notes, tone="caution")
        self._offer_encoding(dataset.notes)
        written = dict(list(text_columns(dataset).items())[:SHOWN_COLUMNS])
        columns = [dataset.samples, *written.values()]
        headings = [
            tr("Sample"),
            *written,
            *(f"{nm:g}" for nm in dataset.axis[:3]),
        ]
        self.table.show_rows(
            headings,
            len(dataset),
            lambda row: [c[row] for c in columns] + [f"{v:.5g}" for v in dataset.values[row, :3]],
        )
        if not self._is_sheet:
            self.summary.setText(count_text(dataset))
            self.given.setEnabled(
                dataset.quantity == Quantity.UNSTATED or bool(self._options.given)
            )
            self.given.setCurrentIndex(max(0, self.given.findData(dataset.quantity.value)))
            self.plot.simulated = dataset.simulated
            self.plot.show_plot(
                spectra_plot(
                    tr("Spectra"),
                    dataset.axis,
                    dataset.axis_unit,
                    dataset.values,
                    quantity_text(dataset.quantity),
                )
            )
