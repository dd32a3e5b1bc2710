"""Tooltips for whatever has none of its own: the meaning of the terms that it shows."""

import html

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QToolTip, QWidget

from nirapp.reports.glossary import explain
from nirapp.reports.plot_view import PlotView


def as_tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so users' text is escaped. Markup also wraps."""
    return text and "<p>" + html.escape(text).replace("\n", "</p><p>") + "</p>"


def tip_for(widget: QWidget | None) -> str:
    if isinstance(widget, QComboBox):
        return explain(widget.currentText())
    if isinstance(widget, QLabel | QAbstractButton) and not isinstance(widget.parent(), PlotView):
        return explain(widget.text())
    while widget and not isinstance(widget, PlotView):
        widget = widget.parentWidget()
    return widget.tip if isinstance(widget, PlotView) else ""


class Tips(QObject):
    """Install it on a window: a request for a tooltip that nothing answers ends up there."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and isinstance(watched, QWidget):
            hovered = watched.childAt(event.pos())
            if hovered and (text := tip_for(hovered)):
                QToolTip.showText(event.globalPos(), as_tip(text), hovered)
                return True
        return False
