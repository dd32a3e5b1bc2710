"""Page 1: the spectra, the reference values and the property."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from chemometrics.plots import Plot
from chemometrics.progress import Progress
from nirapp.formats.photographs import photograph_of
from nirapp.gui.calibrate.step import WizardStep
from nirapp.gui.companions.mask_view import MaskView
from nirapp.gui.dialogs import ask_folder, ask_open, ask_open_many, ask_question
from nirapp.gui.load.encodings import encoding_choice, is_about_encoding
from nirapp.gui.plots import ExportablePlot
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import (
    Card,
    button,
    choice,
    column,
    fill,
    form,
    label,
    menu_button,
    row,
    text_field,
)
from nirapp.messages import Question, Templated, clipped, tr
from nirapp.records.dataset import Dataset, UnusableSamples
from nirapp.records.quantities import STATED, Quantity
from nirapp.reports.figures import histogram, spectra_plot
from nirapp.reports.wording import count_text, quantity_text, with_unit
from nirapp.tasks.calibrate.advice import advice
from nirapp.tasks.calibrate.draft import Draft
from nirapp.tasks.calibrate.prepare import Prepared, properties
from nirapp.tasks.workspace import Workspace


class DataStep(WizardStep):
    stage = "prepared"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            tr("Data"), tr("Add spectra and their reference values, and pick the property.")
        )
        self._workspace = workspace
        self._unusable: UnusableSamples | None = None
        self.files = TableView(tr("Add sessions, tables or spectrum files, or drop them here."))
        self.sheet = button(tr("Attach a sheet…"), self._choose_sheet)
        self.target = choice()
        self.unit = text_field(length=20)
        self.method = text_field()
        self.where = text_field(hint=tr("column=value"), length=500)
        kinds = [(tr("not stated"), ""), *((quantity_text(kind), kind) for kind in STATED)]
        self.given = choice(
            kinds, tip=tr("Needed before the calibration can be used at the bench.")
        )
        self.leave_out = button(tr("Exclude those samples"), self._exclude_unusable)
        self.leave_out.hide()
        self.summary = label(wrap=True)
        self.spectra = ExportablePlot(tr("The spectra will appear here."))
        self.histogram = ExportablePlot(tr("The reference values will appear here."))
        self.target.activated.connect(self._choose_target)
        self.others = menu_button("", [])
        self.given.activated.connect(lambda: self._answer("given", self.given.currentData()))
        self.encoding = encoding_choice()
        self.encoding.activated.connect(
            lambda: self._answer("encoding", self.encoding.currentData())
        )
        self.replicates = choice(
            [
                (tr("keep together"), ""),
                (tr("average"), "average"),
                (tr("different samples"), "separate"),
            ]
        )
        self.replicates.activated.connect(
            lambda: self._answer("replicates", self.replicates.currentData())
        )
        self.predictors = text_field(hint="brix, rain*", length=2000)
        self.mask_view = MaskView()
        self.mask_view.hide()
        for field in (self.unit, self.method, self.where, self.predictors):
            field.editingFinished.connect(self._apply_texts)
        adding = row(
            button(
                tr("Add files…"),
                lambda: self.add(ask_open_many(self, tr("Add files"), workspace.folder)),
            ),
            button(tr("Add a folder…"), lambda: self.add(ask_folder(self, workspace.folder))),
            button(tr("Remove"), self._remove),
        )
        self._fields = fields = form(
            (tr("Reference values"), self.sheet),
            (tr("Property"), self.target),
            (tr("Also build"), self.others),
            (tr("Predictors"), self.predictors),
            (tr("Unit"), self.unit),
            (tr("Reference method"), self.method),
            (tr("The spectra are"), self.given),
            (tr("Only rows with"), self.where),
            (tr("Text encoding"), self.encoding),
            (tr("Likely replicates"), self.replicates),
        )
        for seldom_needed in (self.others, self.predictors, self.encoding, self.replicates):
            fields.setRowVisible(seldom_needed, False)
        side = Card("", (self.files, 1), adding, fields, self.leave_out, self.summary)
        side.setFixedWidth(380)
        self.lay_out(
            (row(side, (column((self.spectra, 3), (self.mask_view, 3), (self.histogram, 2)), 1)), 1)
        )

    def add(self, paths: list[Path]) -> None:
        names = [*self.draft.request.data, *(str(path.resolve()) for path in paths)]
        self.change(data=tuple(dict.fromkeys(names)))

    def _remove(self) -> None:
        self.edited.emit(self.draft.without_file(self.files.current_row))

    def _choose_target(self) -> None:
        if (target := self.target.currentData()) != self.draft.request.target:
            self.edited.emit(self.draft.with_target(target).changed(exclusions=()))

    def _toggle_other(self, name: str) -> None:
        chosen = self.draft.others
        others = tuple(one for one in chosen if one != name) if name in chosen else (*chosen, name)
        self.edited.emit(replace(self.draft, others=others))

    def _offer_others(self, names: list[str]) -> None:
        menu, chosen = self.others.menu(), self.draft.others
        menu.clear()
        for name in (one for one in names if one != self.draft.request.target):
            action = menu.addAction(name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name in chosen)
            action.triggered.connect(partial(self._toggle_other, name))
        text = clipped(", ".join(chosen), 24).replace("&", "&&")
        self.others.setText(text or tr("no other property"))
        self._fields.setRowVisible(self.others, len(names) > 1)

    def _choose_sheet(self) -> None:
        if self.draft.request.references:
            self.change(references="")
        elif path := ask_open(
            self, tr("Attach reference values"), self._workspace.folder, any_data=True
        ):
            self.change(references=str(path.resolve()))

    def _apply_texts(self) -> None:
        where = tuple(filter(None, map(str.strip, self.where.text().split(";"))))
        self.change(
            unit=self.unit.text().strip(),
            method=self.method.text().strip(),
            where=where,
            predictors=tuple(filter(None, map(str.strip, self.predictors.text().split(",")))),
        )

    def _answer(self, option: str, value: str) -> None:
        self.change(reading=replace(self.draft.request.reading, **{option: value}))

    def _exclude_unusable(self) -> None:
        assert self._unusable
        self.edited.emit(self.draft.excluding_unusable(self._unusable))

    def begin(self) -> None:
        request = self.draft.request
        self.files.show_list([tr("Files")], [[Path(name).name] for name in request.data])
        detach = tr("Detach {name}").format(
            name=clipped(Path(request.references).name, 24).replace("&", "&&")
        )
        self.sheet.setText(detach if request.references else tr("Attach a sheet…"))
        for field, text in (
            (self.unit, request.unit),
            (self.method, request.method),
            (self.where, "; ".join(request.where)),
            (self.predictors, ", ".join(request.predictors)),
        ):
            field.setText(text)
        for field in (self.unit, self.method):
            field.setPlaceholderText("")
        for box, value in (
            (self.given, request.reading.given),
            (self.encoding, request.reading.encoding),
            (self.replicates, request.reading.replicates),
        ):
            box.setCurrentIndex(max(0, box.findData(value)))
        if not request.data:
            self.target.clear()
        self.leave_out.hide()
        self.summary.clear()
        self.histogram.clear()
        self.spectra.clear()

    def compute(self, draft: Draft, progress: Progress) -> Prepared | Draft:
        """Returns another draft, if a property or recipes have to be picked first."""
        if (settled := draft.with_defaults()) is not draft:
            return settled
        for one in draft.for_each_property():  # a fault in any should show now
            one.prepared()
        return draft.prepared()

    def _show_rows(self, rows: Dataset) -> None:
        request = self.draft.request
        fill(self.target, ((name, name) for name in properties(rows)), request.target)
        self._offer_others(properties(rows))
        self._fields.setRowVisible(self.predictors, bool(rows.names or not rows.axis.size))
        is_photo = photograph_of(rows, 0) is not None
        self.mask_view.setVisible(is_photo)
        self.spectra.setVisible(not is_photo)
        self.mask_view.show_row(rows, 0)
        self.given.setEnabled(rows.quantity == Quantity.UNSTATED or bool(request.reading.given))
        self.given.setCurrentIndex(max(0, self.given.findData(rows.quantity.value)))

    def _show_spectra(self, samples: Dataset) -> None:
        if not samples.axis.size:
            return
        y_label = quantity_text(samples.quantity)
        self.spectra.show_plot(
            spectra_plot(tr("Spectra"), samples.axis, samples.axis_unit, samples.values, y_label)
        )

    def present(self, result: Prepared | Draft) -> None:
        if isinstance(result, Draft):
            self.edited.emit(result)
            return
        self._show_rows(result.rows)
        self._show_spectra(result.samples)
        self.unit.setPlaceholderText(result.target.unit)
        self.method.setPlaceholderText(result.target.method)
        bars = (histogram(result.reference),)
        self.histogram.show_plot(
            Plot(tr("Reference values"), with_unit(result.target), tr("Samples"), bars)
        )
        self.summary.setText(count_text(result.rows))
        self.banner.say(*advice(result), *result.samples.notes[:6], tone="caution")
        self._offer_choices(result.samples.notes)

    def _offer_choices(self, messages: Sequence[Templated]) -> None:
        reading = self.draft.request.reading
        has_lookalikes = any(message.code == "lookalikes" for message in messages)
        self._fields.setRowVisible(
            self.encoding, bool(reading.encoding) or is_about_encoding(messages)
        )
        self._fields.setRowVisible(self.replicates, bool(reading.replicates) or has_lookalikes)

    def refuse(self, problem: Templated) -> None:
        if self.draft.is_fresh("rows"):
            self._show_rows(self.draft.rows())
            self._show_spectra(self.draft.rows())
        self._offer_choices([problem])
        is_next_step = problem.code in ("no_data", "no_target", "no_predictors")
        self.banner.say(problem, tone="" if is_next_step else None)
        if isinstance(problem, Question):
            ask_question(self, problem, lambda value: self._answer(problem.code, value))
        elif isinstance(problem, UnusableSamples):
            self._unusable = problem
            self.leave_out.show()
