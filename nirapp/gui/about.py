"""The About box, with the licences of what nirapp is built on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

import nirapp
from nirapp.gui.widgets import column, label
from nirapp.messages import tr
from nirapp.tasks.keeping.support import third_party_notices


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("nirapp")
        title = tr("nirapp {version}, under the MIT licence.").format(version=nirapp.__version__)
        self.notices = QPlainTextEdit(third_party_notices(), readOnly=True)
        self.notices.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        parts = (label(title, bold=True), label(tr("Third-party notices")), (self.notices, 1))
        self.setLayout(column(*parts, buttons))
        self.resize(820, 560)
