"""Colours that stay distinct for colour-blind readers, on light and on dark."""

from dataclasses import dataclass

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    paper: str
    window: str
    ink: str
    faint: str
    line: str
    edge: str
    accent: str
    good: str
    caution: str
    bad: str
    series: tuple[str, ...]


LIGHT = Colours(
    "#ffffff", "#f2f4f7", "#1c2430", "#5b6675", "#d3d9e1", "#a9b1bc", "#0b63b6", "#0a7448",
    "#935c00", "#bb2d24",
    ("#0072b2", "#d55e00", "#009e73", "#b8609a", "#c98a00", "#5d3a9b", "#6b6b6b"),
)  # fmt: skip
DARK = Colours(
    "#20252c", "#15181d", "#e7ebf0", "#9aa6b5", "#3a424d", "#5c6774", "#62aef5", "#54cf98",
    "#f0b849", "#ff8178",
    ("#56b4e9", "#f5924e", "#3fd0a0", "#e39ac4", "#f0e442", "#a98bff", "#b5b5b5"),
)  # fmt: skip


def current() -> Colours:
    is_dark = QApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128
    return DARK if is_dark else LIGHT
