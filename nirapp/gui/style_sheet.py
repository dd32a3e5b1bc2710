"""One flat style for every control, in a theme's colours."""

from PySide6.QtGui import QColor

from nirapp.assets import asset
from nirapp.reports.colours import Colours

HINT = "#858f9c"  # fainter than any real text, on either theme


def _tint(colour: str, alpha: int) -> str:
    tint = QColor(colour)
    return f"rgba({tint.red()}, {tint.green()}, {tint.blue()}, {alpha})"


def _icon(name: str) -> str:
    path = asset(f"icons/{name}.svg").as_posix()
    return f'url("{path}")'


def _tabs(colours: Colours) -> str:
    return f"""
        QTabWidget::pane {{ background: {colours.paper}; border: 1px solid {colours.line}; }}
        QTabBar {{ qproperty-drawBase: 0; }}
        QTabBar::tab {{
            color: {colours.faint}; padding: 4px 12px;
            border: none; border-bottom: 3px solid transparent;
        }}
        QTabBar::tab:hover {{ color: {colours.ink}; border-color: {colours.line}; }}
        QTabBar::tab:selected {{
            color: {colours.ink}; background: {_tint(colours.accent, 36)};
            border-color: {colours.accent};
        }}
        QTabBar::tab:disabled {{ color: {HINT}; }}
    """


def _buttons(colours: Colours) -> str:
    return f"""
        QPushButton {{
            background: {_tint(colours.edge, 56)}; border: 1px solid {colours.edge};
            border-radius: 4px; padding: 3px 12px; outline: none;
        }}
        QPushButton:hover {{ background: {_tint(colours.accent, 36)}; }}
        QPushButton:pressed {{ background: {_tint(colours.accent, 80)}; }}
        QPushButton:focus {{ border-color: {colours.accent}; }}
        QPushButton:disabled {{ background: transparent; border-color: {colours.line}; }}
        QPushButton::menu-indicator {{
            image: {_icon("down")}; width: 10px; height: 10px; right: 2px;
            subcontrol-origin: padding; subcontrol-position: center right;
        }}
        QDialogButtonBox QPushButton {{ min-width: 56px; }}
        QPushButton[primary="true"] {{
            background: {colours.accent}; color: {colours.paper}; font-weight: bold;
            border: 2px solid {colours.accent}; padding: 3px 16px;
        }}
        QPushButton[primary="true"]:focus {{ border-color: {colours.ink}; }}
        QPushButton[primary="true"]:disabled {{
            background: transparent; border-color: {colours.line}; color: {colours.faint};
        }}
        QCheckBox::indicator {{
            width: 12px; height: 12px; border: 1px solid {colours.edge}; border-radius: 2px;
        }}
        QCheckBox::indicator:checked {{ image: {_icon("tick")}; }}
        QCheckBox::indicator:focus {{ border-color: {colours.accent}; }}
    """


def _fields(colours: Colours) -> str:
    return f"""
        QLineEdit, QPlainTextEdit, QComboBox, QSpinBox {{
            background: {colours.paper}; border: 1px solid {colours.edge}; border-radius: 4px;
            padding: 2px; placeholder-text-color: {HINT};
        }}
        QLineEdit:focus, QComboBox:focus, QSpinBox:focus {{ border-color: {colours.accent}; }}
        QLineEdit:disabled, QComboBox:disabled, QSpinBox:disabled {{
            background: {colours.window}; border-color: {colours.line}; color: {colours.faint};
        }}
        QSpinBox QLineEdit {{ border: none; padding: 0; }}
        QComboBox {{ padding: 3px 6px; combobox-popup: 0; }}
        QComboBox::drop-down, QSpinBox::up-button, QSpinBox::down-button {{
            border: none; width: 18px;
        }}
        QComboBox::down-arrow, QSpinBox::down-arrow {{
            image: {_icon("down")}; width: 10px; height: 10px;
        }}
        QSpinBox::up-arrow {{ image: {_icon("up")}; width: 10px; height: 10px; }}
        QComboBox QAbstractItemView {{
            background: {colours.paper}; selection-background-color: {colours.accent};
            selection-color: {colours.paper};
        }}
    """


def _tables(colours: Colours) -> str:
    return f"""
        QHeaderView {{ background: {colours.paper}; }}
        QHeaderView::section {{
            background: {colours.paper}; color: {colours.faint}; padding: 3px;
            border: none; border-bottom: 1px solid {colours.edge};
        }}
        QHeaderView::down-arrow {{ image: {_icon("down")}; width: 10px; height: 10px; }}
        QHeaderView::up-arrow {{ image: {_icon("up")}; width: 10px; height: 10px; }}
        QScrollBar {{ background: {colours.window}; }}
        QScrollBar:vertical {{ width: 12px; }}
        QScrollBar:horizontal {{ height: 12px; }}
        QScrollBar::handle {{ background: {colours.edge}; border-radius: 4px; margin: 2px; }}
        QScrollBar::handle:vertical {{ min-height: 24px; }}
        QScrollBar::handle:horizontal {{ min-width: 24px; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    """


def _cards_and_messages(colours: Colours) -> str:
    sheet = f"""
        QFrame[card="true"], QListWidget {{
            background: {colours.paper}; border: 1px solid {colours.line}; border-radius: 6px;
        }}
        QProgressBar {{ background: {colours.line}; border: none; }}
        QProgressBar::chunk {{ background: {colours.accent}; }}
        QLabel[tone="faint"] {{ color: {colours.faint}; }}
        QLabel[banner="true"] {{
            padding: 6px 10px; border-radius: 4px; background: {_tint(colours.accent, 30)};
        }}
    """
    tones = {"good": colours.good, "caution": colours.caution, "bad": colours.bad}
    for tone, colour in tones.items():
        sheet += f'QLabel[tone="{tone}"] {{ color: {colour}; }}'
        sheet += f'QLabel[tone="{tone}"][banner="true"] {{ background: {_tint(colour, 34)}; }}'
    return sheet


def style_sheet(colours: Colours) -> str:
    parts = (_tabs, _buttons, _fields, _tables, _cards_and_messages)
    return "".join(part(colours) for part in parts)
