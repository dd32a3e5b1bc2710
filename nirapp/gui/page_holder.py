"""A tab whose page is loaded when it is first wanted, so that the window starts quickly."""

import gc
import threading
from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nirapp.gui.dialogs import tell
from nirapp.gui.jobs import JobBar
from nirapp.messages import tr

# Two threads that import scipy at once can each be handed a half-made module.
_importing = threading.Lock()


class PageHolder(QWidget):
    def __init__(self, module: str) -> None:
        super().__init__()
        self._module, self._has_page = module, False
        self.job = JobBar(lambda problem: tell(self, problem))
        self.job.setFixedWidth(320)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self.job, alignment=Qt.AlignmentFlag.AlignCenter)

    def hold(self, page: QWidget) -> None:
        self._has_page = True
        self._layout.addWidget(page)

    def when_imported(self, then: Callable[[], object]) -> None:
        """The numerical libraries take a second to import, so that is done on another thread."""
        if self._has_page:
            then()
        else:
            self.job.start(
                tr("Working…"), lambda _: self._import(), lambda _: then(), cancellable=False
            )

    def _import(self) -> None:
        with _importing:
            import_module(self._module)
        gc.freeze()  # or each full collection walks the libraries, and stops the window for 0.15 s
