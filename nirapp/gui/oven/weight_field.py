"""A weight that is typed, by hand or by a balance, or fetched from the lab's balance."""

import contextlib
import threading
from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from instrument.balance import read_balance, stable_grams
from instrument.spectrometer import InstrumentError
from nirapp.gui.jobs import Mailbox
from nirapp.gui.widgets import button, row
from nirapp.messages import InputError, Templated, tr


class WeightEdit(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__(maxLength=40)
        self.setAccessibleName(name)
        self._mailbox = Mailbox(self)

    def required(self) -> float:
        try:
            return stable_grams(self.text())
        except InstrumentError:
            raise InputError(
                "typed_no_number",
                "{name}: enter a stable weight, not '{text}'.",
                name=self.accessibleName(),
                text=self.text(),
            ) from None

    def with_balance(
        self, port: Callable[[], str], on_problem: Callable[[Templated], None]
    ) -> QWidget:
        """Return the field with a button that fills it. Without a balance, that is hidden."""

        def arrived(outcome: float | InstrumentError) -> None:
            self.fetch.setEnabled(True)
            if isinstance(outcome, InstrumentError):
                on_problem(outcome)
            else:
                self.setText(f"{outcome} g")
                self.setFocus()

        def read(name: str) -> None:
            outcome: float | InstrumentError
            try:
                outcome = read_balance(name)
            except InstrumentError as problem:
                outcome = problem
            with contextlib.suppress(RuntimeError):  # its dialog was closed meanwhile
                self._mailbox.post(arrived, outcome)

        def start() -> None:
            self.fetch.setEnabled(False)
            threading.Thread(target=read, args=(port(),), daemon=True).start()

        self.fetch = button(tr("From the balance"), start)
        holder = QWidget()
        holder.setLayout(layout := row((self, 1), self.fetch))
        layout.setContentsMargins(0, 0, 0, 0)
        self.fetch.setVisible(bool(port()))
        return holder
