"""The bench page: it sends commands to the worker and shows what comes back."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QTabWidget, QWidget

from instrument.acquisition import Settings
from instrument.spectrometer import InstrumentError
from nirapp.gui.bench.forms import DetailsForm, SettingsForm
from nirapp.gui.bench.guide import Guide
from nirapp.gui.bench.live import LivePlot
from nirapp.gui.bench.question import Answers
from nirapp.gui.bench.result import ResultCard
from nirapp.gui.bench.top_bar import TopBar
from nirapp.gui.bench.worker import BenchWorker, Command, Report
from nirapp.gui.dialogs import ask_open, ask_question, ask_save, confirm, file_name, saved_as, tell
from nirapp.gui.keeping.sign_in import as_manager
from nirapp.gui.lots.actions import certificate_drawing, print_certificate
from nirapp.gui.lots.card import LotCard
from nirapp.gui.lots.panel import LotPanel
from nirapp.gui.lots.start import NewLot, ask_for_a_lot
from nirapp.gui.saving import SavingBar
from nirapp.gui.tables import TableView
from nirapp.gui.widgets import STRETCH, Banner, button, column, row, scrolling
from nirapp.messages import Message, Problem, Question, tr
from nirapp.reports.wording import ABSENT, results_texts, with_error
from nirapp.tasks.bench.choices import Choices
from nirapp.tasks.bench.gates import mid_fruit
from nirapp.tasks.bench.ledger import Measured
from nirapp.tasks.bench.machine import State
from nirapp.tasks.bench.station import Station
from nirapp.tasks.bench.steps import Step
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.lots.release import OFFER_CHECK, NameInUse
from nirapp.tasks.lots.standing import Standing
from nirapp.tasks.workspace import Workspace


def _cells(measured: Measured) -> list[str]:
    fruit = measured.fruit
    cells = [fruit.sample, fruit.lot, fruit.time[11:19]]
    return cells + (results_texts(measured.results) or [ABSENT, ABSENT, tr("Stored")])


def _correction_question(problem: NameInUse) -> Message:
    return Message(
        "correct_lot",
        "The lot {lot} has {old}. Change it to {new}? All its fruit will then be judged and "
        "certified as that.",
        **{name: problem.values[name] for name in ("lot", "old", "new")},
    )


def _undo_question(last: Measured) -> Message:
    sample, lot = last.fruit.sample, last.fruit.lot
    if not lot:
        return Message("undo", "Undo the stored fruit {sample}?", sample=sample)
    return Message(
        "undo", "Undo the stored fruit {sample} of the lot {lot}?", sample=sample, lot=lot
    )


class BenchPage(QWidget):
    oven_wanted = Signal(str)  # a sample id
    check_wanted = Signal()
    product_wanted = Signal()

    def __init__(self, workspace: Workspace, *, real_time: bool = True) -> None:
        super().__init__()
        self.workspace = workspace
        station = Station(workspace.lab, Choices.of(workspace), real_time=real_time)
        self.view = station.view()  # the station itself belongs to the worker's thread
        self._is_reading = self._is_signing_in = False
        self._shown: Measured | None = None
        self._calibration_asked: Path | None = None
        self._lot_asked: NewLot | None = None
        self._last_lot_measured = ""
        self._standing: Standing | None = None

        self.top = TopBar(
            self.refresh_devices,
            self.toggle_connection,
            self.choose_calibration,
            self.ask_for_a_lot,
        )
        self.details = DetailsForm(workspace)
        self.settings = SettingsForm(self.retake)
        self.live = LivePlot()
        self.lot = LotPanel(self.view.choices.limits, self.issue_certificate)
        self.lot_card = LotCard(self.ask_for_a_lot, self.close_lot, self.print_certificate)
        self.check = button(tr("Check the instrument…"), self.check_wanted.emit)
        self.table = TableView(tr("No fruit yet. Press Space to take the next step."))
        self.guide = Guide(self.advance, self.redo_point, self.undo)
        self.result = ResultCard(self.send_to_oven)
        self.banner = Banner()
        self.saving = SavingBar(self.banner)
        self.answers = Answers(self.answer)
        self.alarm = Banner()
        self._lay_out()
        self.worker = BenchWorker(station, self)
        self.worker.reported.connect(self._show_report)
        self.worker.frame_ready.connect(self._show_frame)
        self.worker.progressed.connect(self.guide.show_progress)
        self.lot.titled.connect(self._name_lot_tab)
        self.settings.changed.connect(self._configure)
        self.details.lot_changed.connect(lambda lot: self.submit(lambda s: s.choose_lot(lot)))
        self.lot.limits_changed.connect(self._choose_limits)
        self.settings.unfolded.toggled.connect(self._fold)
        self._bind_keys()
        self._show_report(Report(self.view))
        self.top.show_station(self.view, self.view.choices.device)
        self.restore()

    @property
    def state(self) -> State | None:
        return self.view.state

    @property
    def measured(self) -> Sequence[Measured]:
        return self.view.measured

    @property
    def _has_measured_in_lot(self) -> bool:
        """A lot that was taken up again is meant to get more fruit before it is closed."""
        return self._last_lot_measured == self.view.choices.lot

    def restore(self) -> None:
        """Take up what the preferences say was in use."""
        who, choices = self.workspace.who, Choices.of(self.workspace)
        device = choices.device

        def restore(station: Station) -> list[Message]:
            station.choices = choices
            notes = station.restore(who)
            try:
                return notes + (
                    station.connect(device, self.workspace.new_session_path) if device else []
                )
            except (Problem, InstrumentError) as problem:
                return [Problem(problem.code, problem.template, **problem.values), *notes]

        self.submit(restore)

    def _configure(self, settings: Settings, points: int, max_age_minutes: int) -> None:
        self.submit(lambda station: station.configure(settings, points, max_age_minutes))

    def _choose_limits(self, limits: Limits) -> None:
        if limits != self.view.choices.limits and not self._is_signing_in:
            self._is_signing_in = True  # the dialog takes the focus, which ends the editing again
            who, self._is_signing_in = as_manager(self, self.workspace), False
            self.submit(lambda station: station.choose_limits(who, limits))

    def _fold(self) -> None:
        """A product rules the settings, so they and the raw signal make room for the lot."""
        has_product = self.view.product is not None
        is_unfolded = not has_product or self.settings.unfolded.isChecked()
        self.settings.unfolded.setVisible(has_product)
        self.settings.own.setVisible(is_unfolded)
        self.live.setVisible(is_unfolded)
        self.lot_card.setVisible(has_product)
        self.tabs.setVisible(not (has_product and is_unfolded))
        self.tabs.setTabVisible(1, not has_product)

    def _lay_out(self) -> None:
        self.tabs = QTabWidget()
        self.tabs.addTab(self.table, tr("Fruit"))
        self.tabs.addTab(self.lot, tr("Lot"))
        result = scrolling(column(self.result), 370)
        for widget in (self.guide, self.banner, self.answers):
            widget.setFixedWidth(370)
        middle = column(self.alarm, (self.lot_card, 2), (self.live, 3), (self.tabs, 3), self.saving)
        columns = row(
            scrolling(column(self.details, self.settings, STRETCH), 262),
            (middle, 1),
            column(self.guide, self.banner, self.answers, self.check, (result, 1)),
        )
        self.setLayout(column(self.top, (columns, 1)))

    def _bind_keys(self) -> None:
        actions: dict[str, Callable[[], None]] = {
            "Ctrl+R": self.redo_point,
            "Ctrl+Y": lambda: self.answer(True),
            "Ctrl+Z": self.undo,
            "Ctrl+D": lambda: self.retake(Step.DARK),
            "Ctrl+T": lambda: self.retake(Step.REFERENCE),
            "Ctrl+W": self.send_to_oven,
        }
        for keys, action in actions.items():
            QShortcut(keys, self, autoRepeat=False).activated.connect(action)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for widget in (self, *self.findChildren(QWidget)):
            if widget.focusPolicy() != Qt.FocusPolicy.NoFocus and widget.window() is self:
                widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Space takes the next step wherever the focus is, so that a foot pedal always works."""
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._show_action()
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() == Qt.Key.Key_Space and watched not in self.details.worded:
            if not event.isAutoRepeat():
                self.setFocus()  # confirms whatever was being typed
                self.advance()
            return True
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(watched, QLineEdit | QAbstractSpinBox):
            self.setFocus()
            return True
        takes_digits = isinstance(watched, QAbstractSpinBox)
        is_typing = isinstance(watched, QLineEdit) or (takes_digits and not event.text().isalpha())
        is_plain = not event.modifiers() & Qt.KeyboardModifier.AltModifier
        if event.text().isprintable() and event.text() and is_plain and not is_typing:
            self.details.sample.setFocus()  # a barcode scanner types without asking for the field
            self.details.sample.setText(event.text())
            return True
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()

    def submit(self, command: Command) -> None:
        self.worker.submit(command)
        self._show_action()

    def advance(self) -> None:
        if self._is_reading:  # a second press must not read the same spot as the next point
            return
        if self.state is None:
            self.toggle_connection()
            return
        if step := self._lot_step():
            step[1]()
            return
        try:
            details = self.details.details()
        except Problem as problem:
            self.banner.say(problem)
            return
        who, self._is_reading = self.workspace.who, True
        self.submit(lambda station: station.advance(who, details, self.worker.on_scan))

    def _lot_step(self) -> tuple[str, Callable[[], None]] | None:
        """Return what Space does in place of a reading: start a lot, or close a complete one."""
        if not (self.view.product and self.state) or any(self.state.done):
            return None
        if not self.view.choices.lot:
            return tr("Start a lot (Space)"), self.ask_for_a_lot
        if self._standing and self._standing.is_complete and self._has_measured_in_lot:
            return tr("Close the lot (Space)"), self.close_lot
        return None

    def ask_for_a_lot(self) -> None:
        if not self.workspace.lab.register.products():
            self.product_wanted.emit()
            return
        view = self.view
        if view.kept_points:
            self.banner.say(mid_fruit())
            return
        last = view.choices.lot or (view.closed.lot if view.closed else "")
        ask_for_a_lot(self, self.workspace.lab, view.choices, last, self.start_lot)

    def start_lot(self, lot: NewLot, *, is_same_lot: bool = False) -> None:
        self.details.confirm()
        who = as_manager(self, self.workspace) if is_same_lot else self.workspace.who
        self._lot_asked, self._is_reading, self._last_lot_measured = lot, True, ""
        self.submit(lambda station: station.start_lot(who, *lot, is_same_lot=is_same_lot))
        self.setFocus()

    def close_lot(self) -> None:
        self.details.confirm()
        who, self._is_reading = self.workspace.who, True
        self.submit(
            lambda station: station.close_lot(
                who, lambda: certificate_drawing(self.worker.on_window_thread)
            )
        )
        self.setFocus()

    def print_certificate(self) -> None:
        if closed := self.view.closed:
            self.banner.attempt(lambda: print_certificate(self.workspace.lab, closed.number))

    def toggle_connection(self) -> None:
        name, self._is_reading = self.top.device.currentData(), True
        if self.state:
            self.submit(Station.start_afresh)
        else:
            self.submit(lambda station: station.connect(name, self.workspace.new_session_path))
        self.setFocus()

    def refresh_devices(self) -> None:
        self.submit(Station.refresh_devices)

    def retake(self, step: Step) -> None:
        self.submit(lambda station: station.connected.retake(step))

    def answer(self, yes: bool) -> None:
        who = self.workspace.who
        self.submit(lambda station: station.answer(who, yes))
        self.setFocus()

    def redo_point(self) -> None:
        if self.state and self.state.doubt:
            self.answer(False)
        else:
            self.submit(lambda station: station.connected.redo_point())

    def undo(self) -> None:
        if self._is_reading:
            return
        is_stored = self.measured and not (self.state and any(self.state.done))
        if is_stored and not confirm(self, _undo_question(self.measured[-1])):
            return
        who = self.workspace.who
        self.submit(lambda station: station.undo(who))

    def choose_calibration(self) -> None:
        if path := ask_open(self, tr("Load a calibration"), self.workspace.folder):
            self.use_calibration(path)

    def use_calibration(self, path: Path | None, given: str = "") -> None:
        who = as_manager(self, self.workspace) if path else self.workspace.who
        self._calibration_asked = path

        def use(station: Station) -> list[Message]:
            notes = station.use_calibration(who, path, given)
            if not station.calibrations:
                return notes
            name = station.calibrations[0].name
            return [Message("in_use", "The calibration '{name}' is in use.", name=name), *notes]

        self.submit(use)

    def open_session(self, path: Path) -> None:
        self.submit(lambda station: station.open_session(path))

    def start_session(self, path: Path) -> None:
        self.submit(lambda station: station.start_session(path))

    def choose_backend(self, backend: str) -> None:
        self.submit(lambda station: station.choose_backend(backend))

    def reload(self) -> None:
        self.submit(Station.catch_up)

    def announce(self, messages: list[Message]) -> None:
        """By way of the worker, or the answer to an earlier command would wipe it."""
        self.submit(lambda _: messages)

    def send_to_oven(self) -> None:
        if self.measured:
            self.oven_wanted.emit(self.measured[-1 - (self.table.current_row or 0)].fruit.sample)

    def issue_certificate(self, *, dispute: bool = False) -> None:
        from nirapp.tasks.lots.issuing import LotRequest, issue, require_lot_name

        def ask() -> None:
            self.details.confirm()
            view, lot = self.view, self.details.lot.text().strip()
            lab, who = self.workspace.lab, as_manager(self, self.workspace)
            assert view.session and view.calibration
            require_lot_name(lot)
            request = LotRequest(view.session, lot, view.calibration, self.lot.limits())
            name = f"{file_name(lot)}-{datetime.now():%Y-%m-%d-%H%M}"
            title = tr("Save the dispute file") if dispute else tr("Save the certificate")
            suggestion = self.workspace.in_folder(f"{name}.zip" if dispute else f"{name}.pdf")
            if not (path := ask_save(self, title, suggestion)):
                return

            def write() -> list[Message]:
                draw = certificate_drawing(self.saving.on_window_thread)
                if dispute:
                    return issue(lab, who, request, draw, dispute=path)[1]
                return issue(lab, who, request, draw, pdf=path)[1]

            self.saving.run(write, lambda notes: [saved_as(path), *notes])

        self.banner.attempt(ask)

    def _show_action(self) -> None:
        if self._is_reading:
            text = tr("Working…")
        elif QApplication.focusWidget() in self.details.worded:
            text = tr("Press Enter, then Space")
        elif step := self._lot_step():
            text = step[0]
        else:
            text = tr("Take reading (Space)") if self.state else tr("Connect (Space)")
        self.guide.go.setText(text)

    def _show_frame(self) -> None:
        if not (frame := self.worker.take_frame()) or not self.live.isVisible():
            return
        calibration, text = self.view.calibration, ""
        # While a lot is being judged, a running number would tempt one to hunt for a good spot.
        is_judged = any(one.limits for one in self.view.criteria)
        if calibration and frame.estimate is not None and not is_judged:
            number = with_error(frame.estimate, calibration.predictor.half_width)
            text = tr("Provisional, not stored: about {value}").format(
                value=f"{number} {calibration.target.unit}"
            )
        self.live.show_frame(frame, text)

    def _show_report(self, report: Report) -> None:
        self.view = view = report.view
        view.choices.keep_in(self.workspace)
        self._is_reading &= self.worker.pending > 0
        if isinstance(report.outcome, Measured):
            self._last_lot_measured = report.outcome.fruit.lot
            self.details.clear_used(report.outcome.fruit.sample, report.outcome.fruit.notes)
        self._standing = report.standing if isinstance(report.standing, Standing) else None
        self.details.show_lot(view)
        self._fold()
        self._show_messages(report)
        self._show_action()
        self.guide.show_state(view.state, view.kept_points)
        if self._lot_step():
            self.guide.show_between_lots(is_complete=bool(view.choices.lot))
        self.answers.show_doubt(view.state.doubt if view.state else None)
        self.live.use_device(view.state.info if view.state else None)
        self.top.show_station(view, self.top.device.currentData() or "")
        if not self.worker.pending:  # or a value being stepped through would jump back
            self.settings.show_view(view)
            self.lot.show_limits(view.choices.limits)
        self.alarm.say(view.alarm, view.storage_problem, tone="bad")
        self._show_fruit(report)

    def _show_messages(self, report: Report) -> None:
        outcome, path = report.outcome, self._calibration_asked
        self.check.setVisible(isinstance(outcome, list) and OFFER_CHECK in outcome)
        if isinstance(report.problem, NameInUse) and (lot := self._lot_asked):
            self.banner.say(report.problem)
            if confirm(self, _correction_question(report.problem)):
                self.start_lot(lot, is_same_lot=True)
        elif isinstance(report.problem, Question) and path:
            ask_question(self, report.problem, lambda given: self.use_calibration(path, given))
        elif self.state and self.state.doubt:
            self.banner.say(self.state.doubt.question, tone="caution")
            if report.problem:
                QApplication.beep()
        elif report.problem:
            self.banner.say(report.problem)
            QApplication.beep()  # the operator's eyes are on the fruit
        elif isinstance(outcome, Message):
            self.banner.say(outcome)
        elif isinstance(outcome, list) and outcome:
            self.banner.say(*outcome)
        else:
            notice = self.state.notice if self.state else None
            self.banner.say(notice, tone="caution")

    def _show_fruit(self, report: Report) -> None:
        state, measured = self.state, self.measured
        self.details.sample.setPlaceholderText(state.next_sample if state else "")
        if (shown := measured[-1] if measured else None) is not self._shown or not measured:
            headings = [
                tr("Id"),
                tr("Lot"),
                tr("Time"),
                tr("Result"),
                tr("95 % interval"),
                tr("Reading"),
            ]
            self.table.show_rows(headings, len(measured), lambda row: _cells(measured[-1 - row]))
            self.tabs.setTabText(0, tr("Fruit ({count})").format(count=len(measured)))
        self._shown = shown
        is_past = bool(state and any(state.done))
        self.result.show_fruit(
            measured[-1] if measured else None, self.view.criteria, is_past=is_past
        )
        self.guide.undo.setEnabled(is_past or bool(measured))
        found = report.standing
        if self.view.product:
            self.lot_card.show_lot(self.view, found)
        else:
            judgement = found.judgements[0] if isinstance(found, Standing) else found
            self.lot.show_judgement(self.view.choices.lot, judgement, self.view.calibration)

    def _name_lot_tab(self, title: str) -> None:
        self.tabs.setTabText(1, title.replace("&", "&&"))

    def may_close(self) -> bool:
        question = Message("quit_mid_fruit", "The fruit under way is not stored. Quit anyway?")
        return not self.view.kept_points or confirm(self, question)

    def shut_down(self) -> None:
        self.worker.stop()
        self.worker.station.choices.keep_in(self.workspace)
        for problem in self.worker.station.close():
            tell(self, problem, wait=True)
