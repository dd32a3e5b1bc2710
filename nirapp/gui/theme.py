"""One look, in light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from nirapp.reports.colours import DARK, LIGHT, Colours

MUTED = "#858f9c"  # for what is disabled or only a hint, on either theme
THEMES = ("system", "light", "dark")


def _tint(colour: str, alpha: int) -> str:
    tint = QColor(colour)
    return f"rgba({tint.red()}, {tint.green()}, {tint.blue()}, {alpha})"


def _style_sheet(colours: Colours) -> str:
    tones = {"good": colours.good, "caution": colours.caution, "bad": colours.bad}
    sheet = f"""
        QFrame[card="true"] {{
            background: {colours.paper}; border: 1px solid {colours.line}; border-radius: 6px;
        }}
        QTabWidget::pane {{ background: {colours.paper}; border: 1px solid {colours.line}; }}
        QLineEdit, QPlainTextEdit {{
            border: 1px solid {colours.edge}; border-radius: 2px; padding: 2px;
            placeholder-text-color: {MUTED};
        }}
        QLineEdit:focus {{ border-color: {colours.accent}; }}
        QSpinBox QLineEdit {{ border: none; padding: 0; }}
        QCheckBox::indicator:unchecked {{
            width: 12px; height: 12px; border: 1px solid {colours.edge};
        }}
        QProgressBar {{ background: {colours.line}; border: none; }}
        QProgressBar::chunk {{ background: {colours.accent}; }}
        QLabel[tone="faint"] {{ color: {colours.faint}; }}
        QLabel[banner="true"] {{
            padding: 6px 10px; border-radius: 4px; background: {_tint(colours.accent, 30)};
        }}
        QPushButton[primary="true"] {{
            background: {colours.accent}; color: {colours.paper}; font-weight: bold;
            border: 2px solid {colours.accent}; border-radius: 4px; padding: 5px 16px;
        }}
        QPushButton[primary="true"]:focus {{ border-color: {colours.ink}; }}
        QPushButton[primary="true"]:disabled {{
            background: {colours.line}; border-color: {colours.line}; color: {colours.faint};
        }}
    """
    for tone, colour in tones.items():
        sheet += f'QLabel[tone="{tone}"] {{ color: {colour}; }}'
        sheet += f'QLabel[tone="{tone}"][banner="true"] {{ background: {_tint(colour, 34)}; }}'
    return sheet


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
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(MUTED))
    application.setPalette(palette)
    application.setStyleSheet(_style_sheet(colours))
