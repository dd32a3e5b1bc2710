"""The Lab menu, and the work that the window does for the lab by itself."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from chemometrics.progress import Progress
from nirapp.gui.dialogs import FormDialog, ask_folder, ask_open, ask_open_many, ask_save, saved_as
from nirapp.gui.jobs import JobBar
from nirapp.gui.keeping.sign_in import as_manager, pin_field
from nirapp.gui.widgets import Banner, button, column, form, label, row, text_field
from nirapp.messages import InputError, Message, short_list, tr
from nirapp.tasks import people
from nirapp.tasks.actor import Actor
from nirapp.tasks.workspace import Workspace

FIRST_ROUND_MS, ROUND_MS = 3000, 300_000


class Office(QWidget):
    """A strip below the pages, which shows only while it works or has something to say."""

    restored = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.banner = workspace, Banner()
        self.job = JobBar(self.banner.say)
        layout = column(self.banner, self.job)
        layout.setContentsMargins(8, 0, 8, 0)
        self.setLayout(layout)
        self.timer = QTimer(self, interval=FIRST_ROUND_MS)
        self.timer.timeout.connect(self.make_round)
        self.timer.start()

    def make_round(self) -> None:
        """Send the lots that wait for the LIMS, and make the day's backup."""
        self.timer.setInterval(ROUND_MS)
        lab, who = self._workspace.lab, self._workspace.who

        def work(progress: Progress) -> list[Message]:
            from nirapp.tasks.keeping.backup import daily_backup
            from nirapp.tasks.lots.lims import send_waiting

            return send_waiting(lab) + daily_backup(lab, who, progress)

        if not self.job.busy:
            self.job.start("", work, lambda notes: self.banner.say(*notes, tone="caution"))

    def _with_browsing(self, field: QLineEdit, choose: Callable[[], Path | None]) -> QWidget:
        def browse() -> None:
            field.setText(str(choose() or field.text()))

        holder = QWidget()
        holder.setLayout(layout := row((field, 1), button("…", browse)))
        layout.setContentsMargins(0, 0, 0, 0)
        return holder

    def edit_settings(self) -> None:
        from nirapp.tasks.keeping.settings import LabSettings, change_settings, lab_settings

        workspace, who = self._workspace, as_manager(self, self._workspace)
        fields = [text_field(value, length=500) for value in lab_settings(workspace.lab)]
        name, lims, backups, balance = fields
        logo = text_field(hint=tr("unchanged"), length=500)
        balance.setPlaceholderText("COM3,9600,8N1")

        def folder() -> Path | None:
            return next(iter(ask_folder(self, workspace.folder)), None)

        def picture() -> Path | None:
            return ask_open(self, tr("Logo"), workspace.folder, any_data=True)

        def store() -> None:
            wanted = LabSettings(*(field.text().strip() for field in fields))
            change_settings(workspace.lab, who, wanted, Path(logo.text()) if logo.text() else None)
            self.make_round()

        layout = form(
            (tr("The lab's name"), name),
            (tr("Logo"), self._with_browsing(logo, picture)),
            (tr("LIMS folder"), self._with_browsing(lims, folder)),
            (tr("Daily backups to"), self._with_browsing(backups, folder)),
            (tr("Balance"), balance),
        )
        FormDialog(self.window(), tr("The lab's settings"), store, layout).open()

    def edit_managers(self) -> None:
        register, who = self._workspace.lab.register, as_manager(self, self._workspace)
        name, pin, again = text_field(), pin_field(), pin_field()
        text = tr(
            "Once a manager has a PIN, only managers can change products and calibrations, reopen "
            "lots, correct values and acknowledge alarms. A blank PIN removes a manager. Managers "
            "now: {names}"
        )

        def store() -> None:
            if new := people.confirmed_pin(pin.text(), again.text()):
                people.set_manager(register, who, name.text(), new)
            else:
                people.remove_manager(register, who, name.text())

        about = label(text.format(names=short_list(people.manager_names(register), 20)), wrap=True)
        fields = form((tr("Manager"), name), (tr("PIN"), pin), (tr("PIN again"), again))
        FormDialog(self.window(), tr("Managers"), store, about, fields).open()

    def add_sessions(self) -> None:
        from nirapp.tasks.keeping.settings import register_sessions

        lab = self._workspace.lab
        if paths := ask_open_many(self, tr("Add sessions"), self._workspace.folder):
            self.job.start(
                tr("Working…"),
                lambda _: register_sessions(lab, paths),
                lambda notes: self.banner.say(*notes),
            )

    def back_up(self) -> None:
        from nirapp.tasks.keeping import backup

        workspace, who = self._workspace, self._workspace.who
        suggestion = workspace.folder / backup.DAILY_NAME.format(day=date.today())
        if not (path := ask_save(self, tr("Back up the lab"), suggestion)):
            return
        done = Message("backed_up", "The backup {path} is written and verified.", path=path)
        self.job.start(
            tr("Working…"),
            lambda progress: backup.back_up(workspace.lab, who, path, progress),
            lambda missing: self.banner.say(done, *missing, tone="caution" if missing else "good"),
        )

    def save_support_file(self) -> None:
        from nirapp.tasks.keeping.support import write_support_file

        suggestion = self._workspace.folder / f"nirapp-support-{date.today()}.zip"
        if path := ask_save(self, tr("Save a support file"), suggestion):
            self.job.start(
                tr("Working…"),
                lambda _: write_support_file(self._workspace.lab, path),
                lambda _: self.banner.say(saved_as(path), tone="good"),
            )

    def restore(self) -> None:
        if path := ask_open(self, tr("Restore a backup"), self._workspace.folder, any_data=True):
            self._restore(path, self._workspace.who)

    def _restore(self, path: Path, who: Actor) -> None:
        from nirapp.tasks.keeping import backup

        def work(_: Progress) -> Message:
            try:
                return backup.restore(self._workspace.lab, who, path)
            except people.NeedsManager as refusal:  # one of the backup's, whom this lab cannot know
                return refusal

        def done(outcome: Message) -> None:
            if not isinstance(outcome, InputError):
                self.banner.say(outcome, tone="good")
                self.restored.emit()
                return
            name, pin = text_field(), pin_field()
            fields = form((tr("Manager"), name), (tr("PIN"), pin))
            FormDialog(
                self.window(),
                tr("This needs a manager"),
                lambda: self._restore(path, Actor(name.text().strip(), pin.text())),
                fields,
            ).open()

        self.job.start(tr("Working…"), work, done, cancellable=False)
