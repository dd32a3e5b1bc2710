"""A PDF built from headings, text, tables and plots. All text is escaped."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QPyTextObject,
    QTextCharFormat,
    QTextDocument,
    QTextFormat,
)

import nirapp
from chemometrics.plots import Diagnostic, Listing, Plot
from nirapp.messages import clipped, tr
from nirapp.qt import start_qt
from nirapp.reports.colours import LIGHT
from nirapp.reports.plot_files import laid_out, paint_view
from nirapp.reports.plot_view import PlotView
from nirapp.reports.wording import marked

DPI = 96
WIDTH = 672  # of A4 less its margins, in pixels
FOOTER = 28
LOGO_SIZE = QSize(180, 48)
PLOT_MAGNIFICATION = 1.3  # plots are laid out larger and shrunk, for smaller lettering
PLOT_MARK = "\ue000"  # a private character, which no text keeps
STYLE = f"""
    h1 {{ font-size: 17pt; margin-bottom: 4px; }}
    h2 {{ font-size: 11pt; color: {LIGHT.accent}; margin-top: 14px; margin-bottom: 4px; }}
    p {{ margin-top: 4px; margin-bottom: 4px; }}
    th {{ background-color: {LIGHT.window}; text-align: left; }}
    td, th {{ padding: 2px 6px; border-bottom: 1px solid {LIGHT.line}; }}
    td.plain {{ border-bottom: none; padding: 4px 0; }}
    td.name {{ color: {LIGHT.faint}; }}
"""
RunStep = Callable[[Callable[[], bytes | None]], bytes | None]


def _text(value: object) -> str:
    return html.escape(str(value)).replace(PLOT_MARK, "").replace("\n", "<br>")


def _a4_writer(buffer: QBuffer, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(f"nirapp {nirapp.__version__}")
    writer.setResolution(DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 14, 16, 10), QPageLayout.Unit.Millimeter)
    return writer


class _Plots(QPyTextObject):
    """Draws plots as vectors, where the text has marks for them."""

    KIND = int(QTextFormat.ObjectTypes.UserObject.value) + 1
    NUMBER = int(QTextFormat.Property.UserProperty.value) + 1

    def __init__(self) -> None:
        super().__init__()
        self.views: list[tuple[PlotView, QSize]] = []  # each with its size on the page

    def place_in(self, document: QTextDocument) -> None:
        document.documentLayout().registerHandler(self.KIND, self)
        for number in range(len(self.views)):
            style = QTextCharFormat()
            style.setObjectType(self.KIND)
            style.setProperty(self.NUMBER, number)
            document.find(PLOT_MARK).insertText("\N{OBJECT REPLACEMENT CHARACTER}", style)

    def intrinsicSize(self, document: QTextDocument, place: int, style: QTextFormat) -> QSizeF:
        return QSizeF(self.views[style.property(self.NUMBER)][1])

    def drawObject(
        self,
        painter: QPainter,
        area: QRectF | QRect,
        _: QTextDocument,
        place: int,
        style: QTextFormat,
    ) -> None:
        if not painter.clipBoundingRect().contains(QRectF(area).center()):  # it is on another page
            return
        view = self.views[style.property(self.NUMBER)][0]
        painter.save()
        painter.translate(area.x(), area.y())
        painter.scale(1 / PLOT_MAGNIFICATION, 1 / PLOT_MAGNIFICATION)
        paint_view(view, painter)
        painter.restore()


class Document:
    """It can be composed on any thread, but is drawn only on the one that started Qt."""

    def __init__(self, title: str, *, simulated: bool) -> None:
        start_qt(needs_display=False)
        self._title = marked(title, simulated)
        self._plots: list[tuple[Plot, QSize]] = []
        self._logo = QImage()
        self._parts = [f"<h1>{_text(title)}</h1>"]
        if simulated:
            self.callout(tr("Simulated data: this says nothing about real samples."), LIGHT.caution)

    def heading(self, text: str, *, new_page: bool = False) -> None:
        style = ' style="page-break-before: always"' if new_page else ""
        self._parts.append(f"<h2{style}>{_text(text)}</h2>")

    def paragraph(self, text: str) -> None:
        self._parts.append(f"<p>{_text(text)}</p>")

    def callout(self, text: str, colour: str, points: int = 12) -> None:
        style = f"font-size: {points}pt; color: {colour}"
        self._parts.append(f'<p style="{style}"><b>{_text(text)}</b></p>')

    def small_print(self, text: str) -> None:
        self._parts.append(f'<p style="font-size: 6.5pt; color: {LIGHT.faint}">{_text(text)}</p>')

    def letterhead(self, name: str, logo: bytes) -> None:
        """Put the lab's name and logo above the title."""
        picture, image = "", QImage.fromData(logo)
        if not image.isNull():
            self._logo = image
            size = image.size().scaled(LOGO_SIZE, Qt.AspectRatioMode.KeepAspectRatio)
            picture = f'<img src="logo" width="{size.width()}" height="{size.height()}">'
        cells = (
            f'<td class="plain" valign="middle" style="font-size: 13pt"><b>{_text(name)}</b></td>'
            f'<td class="plain" align="right">{picture}</td>'
        )
        if name or picture:
            self._parts.insert(0, f'<table width="100%"><tr>{cells}</tr></table>')

    def facts(self, pairs: Iterable[tuple[str, object]]) -> None:
        rows = (
            f'<tr><td class="name" width="27%">{_text(name)}</td><td>{_text(value)}</td></tr>'
            for name, value in pairs
        )
        self._table("".join(rows))

    def table(self, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
        head = "".join(f'<th align="left">{_text(heading)}</th>' for heading in headings)
        body = ("".join(f"<td>{_text(cell)}</td>" for cell in row) for row in rows)
        self._table(f"<thead><tr>{head}</tr></thead>" + "".join(f"<tr>{row}</tr>" for row in body))

    def _table(self, rows: str) -> None:
        self._parts.append(f'<table width="100%" style="border-collapse: collapse">{rows}</table>')

    def diagnostics(self, items: Sequence[Diagnostic]) -> None:
        self.plots([item for item in items if isinstance(item, Plot)])
        for listing in items:
            if isinstance(listing, Listing):
                self.heading(tr(listing.title))
                self.table(list(map(tr, listing.headings)), [map(tr, row) for row in listing.rows])

    def plots(self, plots: Sequence[Plot], across: int = 2, height: int = 235) -> None:
        size = QSize(WIDTH // across - 4, height)
        for first in range(0, len(plots), across):
            own = [(plot, size) for plot in plots[first : first + across]]
            self._plots += own
            self._parts.append(f"<p>{PLOT_MARK * len(own)}</p>")

    def pdf_bytes(self, run_step: RunStep = lambda step: step()) -> bytes:
        """Draw it in short steps, which `run_step` may hand to the window's thread one by one."""
        steps, pdf = self._draw(), None
        while pdf is None:
            pdf = run_step(lambda: next(steps))
        run_step(lambda: next(steps, None))  # so that its Qt objects end on their own thread
        return pdf

    def _draw(self) -> Iterator[bytes | None]:
        """Yield None after each plot and page, and last the PDF."""
        buffer = QBuffer()  # in memory, since Qt says nothing when it cannot write a file
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        writer, plots = _a4_writer(buffer, self._title), _Plots()
        try:
            for plot, size in self._plots:
                plots.views.append((laid_out(plot, size * PLOT_MAGNIFICATION), size))
                yield None
            page = QRectF(0, 0, writer.width(), writer.height() - FOOTER)
            document = self._set_text(writer, plots)
            document.setPageSize(QSizeF(page.size()))
            with QPainter(writer) as painter:
                painter.setFont(document.defaultFont())
                for number in range(document.pageCount()):
                    yield None
                    if number:
                        writer.newPage()
                    self._paint_page(document, painter, page, number)
        finally:
            for view, _ in plots.views:
                view.deleteLater()
        yield bytes(buffer.data().data())

    def _set_text(self, writer: QPdfWriter, plots: _Plots) -> QTextDocument:
        font = QFont()
        font.setPointSizeF(8.5)
        font.setFeature(QFont.Tag("liga"), 0)  # or the "ff" of an id is copied as one character
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        document = QTextDocument()
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("logo"), self._logo)
        document.documentLayout().setPaintDevice(writer)
        document.setDefaultFont(font)
        document.setDocumentMargin(0)
        document.setDefaultStyleSheet(STYLE)
        document.setHtml("".join(self._parts))
        plots.place_in(document)
        return document

    def _paint_page(
        self, document: QTextDocument, painter: QPainter, page: QRectF, number: int
    ) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip = page.translated(0, number * page.height())
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, LIGHT.ink)  # whatever the screen's theme
        context.palette = palette
        painter.save()
        painter.translate(0, -number * page.height())
        painter.setClipRect(context.clip)
        document.documentLayout().draw(painter, context)
        painter.restore()
        footer = QRectF(0, page.bottom(), page.width(), FOOTER)
        painter.setPen(LIGHT.faint)
        for side, text in (
            (
                Qt.AlignmentFlag.AlignLeft,
                f"nirapp {nirapp.__version__} · {clipped(self._title, 80)}",
            ),
            (Qt.AlignmentFlag.AlignRight, f"{number + 1} / {document.pageCount()}"),
        ):
            painter.drawText(footer, side | Qt.AlignmentFlag.AlignBottom, text)
