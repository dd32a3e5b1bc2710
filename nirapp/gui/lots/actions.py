"""What both the bench and the Lots page do with a lot."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from nirapp.messages import InputError
from nirapp.tasks.lab import Lab

if TYPE_CHECKING:
    from nirapp.reports.document import RunStep
    from nirapp.tasks.lots.issuing import Draw


def certificate_drawing(on_window_thread: "RunStep") -> "Draw":
    """Return what draws a certificate from another thread, giving the window a turn often."""
    from nirapp.reports.certificate import certificate_document

    return lambda certificate: certificate_document(certificate).pdf_bytes(on_window_thread)


def print_certificate(lab: Lab, number: str) -> None:
    """Show it in the PDF viewer, which can print it."""
    from nirapp.tasks.lots.issuing import viewing_copy

    path: Path = viewing_copy(lab, number)
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
        raise InputError(
            "no_viewer", "No PDF viewer was found. The certificate is in {path}.", path=path
        )
