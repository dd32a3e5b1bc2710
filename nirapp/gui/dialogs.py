"""Asking the user for files and answers."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from nirapp.gui.tips import Tips
from nirapp.gui.widgets import Answer, Banner, Part, choice, column, label
from nirapp.messages import Message, Question, Templated, render, tr
from nirapp.records.quantities import Quantity

DATA_PATTERNS = (
    "*.h5 *.csv *.tsv *.txt *.xlsx *.xls *.ods *.jdx *.dx *.spc *.ProcSpec *.jaz *.0 *.001 *.zip "
    "*.mat *.asd *.sed *.sig *.asc *.jpg *.jpeg *.png *.tif *.tiff"
)


class _Browsing:
    """Dialogs for opening start where the last one ended."""

    folder: Path | None = None

    @classmethod
    def start(cls, usual: Path) -> str:
        return str(cls.folder or (usual if usual.is_dir() else usual.parent))

    @classmethod
    def chose(cls, *names: str) -> list[Path]:
        paths = [Path(name) for name in names if name]
        cls.folder = paths[0].parent if paths else cls.folder
        return paths


def _data_kinds() -> str:
    data, everything = tr("Data"), tr("All files")
    return f"{data} ({DATA_PATTERNS});;{everything} (*)"


def ask_open(parent: QWidget, title: str, folder: Path, *, any_data: bool = False) -> Path | None:
    kinds = _data_kinds() if any_data else "*.h5"
    name, _ = QFileDialog.getOpenFileName(parent, title, _Browsing.start(folder), kinds)
    return next(iter(_Browsing.chose(name)), None)


def ask_open_many(parent: QWidget, title: str, folder: Path) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, _Browsing.start(folder), _data_kinds())
    return _Browsing.chose(*names)


def ask_folder(parent: QWidget, folder: Path) -> list[Path]:
    title = tr("Choose a folder")
    return _Browsing.chose(QFileDialog.getExistingDirectory(parent, title, _Browsing.start(folder)))


def ask_save(parent: QWidget, title: str, suggestion: Path, *others: str) -> Path | None:
    """`others` are further suffixes on offer. A name typed without one gets the chosen kind's."""
    suffixes = [suggestion.suffix, *others]
    kinds = ";;".join(f"*{suffix}" for suffix in suffixes)
    name, kind = QFileDialog.getSaveFileName(parent, title, str(suggestion), kinds)
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() not in suffixes:
        path = path.with_name(path.name + (kind.lstrip("*") or suggestion.suffix))
        question = Message("replace_file", "{path} already exists. Replace it?", path=path)
        if path.exists() and not confirm(parent, question):
            return None
    return path


def saved_as(path: Path) -> Message:
    return Message("saved", "Saved as {path}.", path=path)


def file_name(text: str) -> str:
    return "".join(char if char.isalnum() or char in "-_" else "-" for char in text)[:80]


def _box(parent: QWidget | None, message: Templated, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "nirapp", render(message), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(
    parent: QWidget | None, message: Templated, *, wait: bool = False, is_bad: bool = True
) -> None:
    box = _box(
        parent, message, QMessageBox.Icon.Warning if is_bad else QMessageBox.Icon.Information
    )
    if wait:
        box.exec()
    else:
        box.show()


def confirm(parent: QWidget, question: Message) -> bool:
    box = _box(parent, question, QMessageBox.Icon.Question)
    box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No)
    box.setDefaultButton(QMessageBox.StandardButton.No)
    return box.exec() == QMessageBox.StandardButton.Yes


class FormDialog(QDialog):
    """Runs `submit` on OK, and stays open with everything entered if it raises a problem."""

    def __init__(
        self, parent: QWidget, title: str, submit: Callable[[], Answer], *parts: Part
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner, self._submit = Banner(), submit
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(*parts, self.banner, self.buttons))
        self.installEventFilter(Tips(self))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter moves on to the next blank field, as a balance or scanner expects, or submits."""
        focus = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focus, QLineEdit):
            fields = self.findChildren(QLineEdit)
            if blank := [one for one in fields[fields.index(focus) + 1 :] if not one.text()]:
                blank[0].setFocus()
                return
        super().keyPressEvent(event)

    def accept(self) -> None:
        if self.banner.attempt(self._submit):
            super().accept()
        else:  # room for the message, or the fields would be squeezed
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


def ask_question(parent: QWidget, question: Question, answer: Callable[[str], None]) -> None:
    """The window's form of a message that names a command-line option."""
    worded = {
        "rows": tr("rows"),
        "columns": tr("columns"),
        "point": tr("point"),
        "comma": tr("comma"),
        "percent": tr("percent"),
        "fraction": tr("fraction"),
        "points": tr("points"),
        "samples": tr("samples"),
        "none": tr("none"),
        "average": tr("average"),
        "separate": tr("different samples"),
        "dmy": tr("day, month, year"),
        "mdy": tr("month, day, year"),
    } | {quantity: tr(quantity) for quantity in Quantity}
    choices = choice((worded.get(value, value), str(value)) for value in question.choices)
    text = label(render(question), wrap=True)
    FormDialog(parent, "nirapp", lambda: answer(choices.currentData()), text, choices).open()
