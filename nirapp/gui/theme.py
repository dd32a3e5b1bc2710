"""One look, in light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from nirapp.gui.style_sheet import style_sheet
from nirapp.reports.colours import DARK, LIGHT

THEMES = ("system", "light", "dark")


def apply_theme(application: QApplication, theme: str) -> None:
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(
        QColor(colours.line if colours is DARK else colours.window), QColor(colours.window)
    )
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.ink),
        ((role.Base, role.HighlightedText, role.ToolTipBase), colours.paper),
        ((role.AlternateBase,), colours.window),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.PlaceholderText,), colours.faint),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(colours.faint))
    application.setPalette(palette)
    application.setStyleSheet(style_sheet(colours))
