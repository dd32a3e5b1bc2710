"""What to do next, in a picture and a sentence."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from nirapp.gui.widgets import STRETCH, Card, button, column, label, row, thin_progress_bar
from nirapp.messages import render, tr
from nirapp.reports import colours
from nirapp.tasks.bench.doubts import Topic
from nirapp.tasks.bench.machine import State
from nirapp.tasks.bench.steps import Step

JUJUBE = "#9c3b2e"


class StagePicture(QWidget):
    """The probe, and under it the shutter, the tile, or the fruit seen along its axis."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(116, 132)
        self.state: State | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        theme = colours.current()
        state = self.state
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.faint if state else theme.line))
        painter.drawRoundedRect(QRectF(49, 0, 18, 20), 3, 3)
        if state is None:
            return
        if state.step == Step.DARK:
            painter.setPen(QPen(QColor(theme.faint), 1))
            painter.setBrush(QColor("black"))
            painter.drawRoundedRect(QRectF(22, 24, 72, 16), 3, 3)
            return
        painter.setBrush(QColor(255, 196, 40, 170))
        painter.drawPolygon([QPointF(53, 20), QPointF(63, 20), QPointF(72, 42), QPointF(44, 42)])
        if state.step in (Step.EXPOSURE, Step.REFERENCE):
            painter.setPen(QPen(QColor(theme.faint), 1.5))
            painter.setBrush(QColor("white"))
            painter.drawRoundedRect(QRectF(14, 42, 88, 26), 4, 4)
        else:
            self._paint_fruit(painter, state, theme)

    def _paint_fruit(self, painter: QPainter, state: State, theme: colours.Colours) -> None:
        disc, span = QRectF(13, 39, 90, 90), 360 / len(state.done)
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        for number, done in enumerate(state.done, start=1):
            middle = 90 - span * (number - state.point)  # the next one faces the probe
            is_next = number == state.point
            painter.setPen(QPen(QColor(theme.paper), 2))
            painter.setBrush(QColor(JUJUBE if is_next else theme.line))
            painter.drawPie(disc, round(16 * (middle - span / 2)), round(16 * span))
            angle = math.radians(middle)
            centre = disc.center() + QPointF(math.cos(angle), -math.sin(angle)) * 27
            painter.setPen(QColor("white" if is_next else theme.good if done else theme.faint))
            box = QRectF(centre.x() - 12, centre.y() - 10, 24, 20)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "✓" if done else str(number))


class Guide(Card):
    def __init__(
        self, advance: Callable[[], None], redo: Callable[[], None], undo: Callable[[], None]
    ) -> None:
        super().__init__()
        self.picture = StagePicture()
        self.title = label(scale=1.5, bold=True)
        self.instruction = label(scale=1.15, wrap=True)
        self.progress = thin_progress_bar()
        self.go = button("", advance, primary=True)
        self.go.setMinimumHeight(44)
        self.redo = button(tr("Redo point"), redo, tip="Ctrl+R")
        self.undo = button(tr("Undo fruit"), undo, tip="Ctrl+Z")
        words = column(STRETCH, self.title, self.instruction, STRETCH)
        self.add(row(self.picture, (words, 1)), self.go, self.progress, row(self.redo, self.undo))

    def show_state(self, state: State | None, kept_points: int) -> None:
        self.picture.state = state
        self.picture.update()
        self.progress.reset()
        self.redo.setEnabled(state is not None and any(state.done))
        if state is None:
            self.title.setText(tr("Not connected"))
            lines = [tr("Plug the spectrometer in and switch the lamp on.")]
            if kept_points:
                lines.append(tr("Points kept of this fruit: {count}.").format(count=kept_points))
            self.instruction.setText("\n".join(lines))
            return
        point = tr("Point {point} of {points}").format(point=state.point, points=len(state.done))
        titles = {
            Step.EXPOSURE: tr("Exposure"),
            Step.DARK: tr("Dark"),
            Step.REFERENCE: tr("Reference"),
            Step.STORE: tr("Not stored"),
        }
        if state.doubt and state.doubt.topic != Topic.TILE:
            self.title.setText(tr("A question"))
            self.instruction.setText(tr("Answer it below. The points are kept meanwhile."))
            return
        self.title.setText(titles.get(state.step, point))
        self.instruction.setText(render(state.instruction))

    def show_between_lots(self, *, is_complete: bool) -> None:
        """Space takes no reading now, so no fruit must be asked for."""
        self.picture.state = None
        self.title.setText(tr("The lot is complete") if is_complete else tr("No lot is open"))
        self.instruction.setText(
            tr("It has enough fruit. Press Space to close it.")
            if is_complete
            else tr("Press Space to start one.")
        )

    def show_progress(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)
