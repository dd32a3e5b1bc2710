"""Small widgets that every page uses. Text in them is never taken for markup."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from instrument.spectrometer import SettingsError
from nirapp.formats.numbers import plain_number
from nirapp.messages import InputError, Message, Problem, Templated, render
from nirapp.records.cells import number_text

GAP = 8
SIGNS = {"": "ⓘ", "good": "✓", "caution": "⚠", "bad": "✕"}
STRETCH = None  # in a row or column: empty space that grows
Answer = Message | Sequence[Message] | None  # what was done, then any notes
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def label(
    text: str = "", *, tone: str = "", scale: float = 1, bold: bool = False, wrap: bool = False
) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("tone", tone)
    if scale != 1 or bold:
        font = widget.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        widget.setFont(font)
    return widget


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(
    text: str, action: Callable[[], object], *, tip: str = "", primary: bool = False
) -> QPushButton:
    widget = QPushButton(text, autoDefault=True)  # so that Enter presses it too
    widget.setToolTip(tip)
    widget.setProperty("primary", primary)
    widget.clicked.connect(lambda: action())
    return widget


def spin(low: int, high: int, value: int, suffix: str = "", tip: str = "") -> QSpinBox:
    box = QSpinBox(suffix=suffix)
    box.setRange(low, high)
    box.setValue(value)
    box.setToolTip(tip)
    box.setKeyboardTracking(False)
    return box


def text_field(text: str = "", hint: str = "", tip: str = "", length: int = 100) -> QLineEdit:
    field = QLineEdit(text, placeholderText=hint, maxLength=length)
    field.setToolTip(tip)
    return field


def thin_progress_bar() -> QProgressBar:
    bar = QProgressBar(textVisible=False)
    bar.setMaximumHeight(8)
    return bar


def fill(box: QComboBox, choices: Iterable[tuple[str, Any]], current: Any = None) -> None:
    """Set the (text, value) choices without signalling a change."""
    box.blockSignals(True)
    box.clear()
    for text, value in choices:
        box.addItem(text, str(value) if isinstance(value, str) else value)  # not an enum
    box.setCurrentIndex(max(0, box.findData(str(current) if isinstance(current, str) else current)))
    box.blockSignals(False)


def choice(
    choices: Iterable[tuple[str, Any]] = (), current: Any = None, tip: str = ""
) -> QComboBox:
    box = QComboBox(minimumContentsLength=12)
    box.setToolTip(tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    fill(box, choices, current)
    return box


def _filled(layout: QBoxLayout, parts: Sequence[Part]) -> QBoxLayout:
    layout.setSpacing(GAP)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*parts: Part) -> QBoxLayout:
    """A part may be paired with its share of the spare room."""
    return _filled(QHBoxLayout(), parts)


def column(*parts: Part) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts)


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setSpacing(6)
    for name, field in fields:
        layout.addRow(name, field)
        if isinstance(field, QWidget) and (caption := layout.labelForField(field)):
            caption.setToolTip(field.toolTip())
    return layout


def scrolling(layout: QLayout, width: int) -> QScrollArea:
    """For a tall column, which would otherwise push the window off a small screen."""
    layout.setContentsMargins(0, 0, 0, 0)
    content = QWidget()
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.setFixedWidth(width)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


class Card(QFrame):
    def __init__(self, title: str = "", *parts: Part) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.body = column(*([label(title, bold=True)] if title else []), *parts)
        self.body.setContentsMargins(10, GAP, 10, GAP)
        self.setLayout(self.body)

    def add(self, *parts: Part) -> None:
        _filled(self.body, parts)


class Banner(QLabel):
    """One message, with a sign as well as a colour. It hides when it has nothing to say."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("banner", True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.code = ""
        self.hide()

    def say(
        self, *messages: Templated | None, tone: str | None = None, notes: Sequence[Message] = ()
    ) -> None:
        """By default errors are shown as bad, and other messages as plain. Notes are always."""
        given = [message for message in messages if message]
        if tone is None:
            tone = "bad" if any(isinstance(message, Exception) for message in given) else ""
        self.code = given[0].code if given else ""
        lines = [f"{SIGNS[tone]}  {render(message)}" for message in given]
        self.setText("\n".join(lines + [f"{SIGNS['']}  {render(note)}" for note in notes]))
        set_tone(self, tone)
        self.setVisible(bool(given))

    def attempt(self, action: Callable[[], Answer]) -> bool:
        """Run a quick action, and show its answer or its problem. Returns whether it worked."""
        try:
            answer = action()
        except (Problem, SettingsError) as problem:
            self.say(problem)
            return False
        messages = answer if isinstance(answer, Sequence) else [answer] if answer else []
        self.say(*messages[:1], tone="good", notes=messages[1:])
        return True


class NumberEdit(QLineEdit):
    """A number that may be left blank. A comma is a decimal mark."""

    def __init__(self, name: str, value: float | None = None, placeholder: str = "") -> None:
        text = "" if value is None else number_text(value)
        super().__init__(text, placeholderText=placeholder, maxLength=20)
        self.setAccessibleName(name)

    def value(self) -> float | None:
        return self.required() if self.text().strip() else None

    def required(self) -> float:
        number = plain_number(self.text().replace(",", "."))
        if number is None or abs(value := float(number.removesuffix("%"))) > 1e15:
            raise InputError(
                "typed_no_number",
                "{name}: enter a number, not '{text}'.",
                name=self.accessibleName(),
                text=self.text(),
            )
        return value


def menu_button(text: str, items: Iterable[tuple[str, Callable[[], object]]]) -> QPushButton:
    widget = QPushButton(text)
    menu = QMenu(widget)
    for name, action in items:
        menu.addAction(name).triggered.connect(lambda _=False, action=action: action())
    widget.setMenu(menu)
    return widget
