"""The main window: its pages and menus."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QTabWidget, QVBoxLayout, QWidget

import nirapp
from nirapp.gui.bench.page import BenchPage
from nirapp.gui.dialogs import ask_open, ask_open_many, ask_save, tell
from nirapp.gui.jobs import JobBar
from nirapp.gui.theme import THEMES, apply_theme
from nirapp.gui.tips import Tips
from nirapp.messages import Message, Problem, tr, word
from nirapp.qt import resource
from nirapp.records import hdf5
from nirapp.records.calibration import Calibration
from nirapp.records.journal import require_unused
from nirapp.tasks.bench.station import Station
from nirapp.tasks.log import log_path
from nirapp.tasks.workspace import Workspace

# Module and class of each page after the bench. They load when first shown, for a quick start.
PAGES = {
    "oven": ("oven.page", "OvenPage"),
    "calibrate": ("calibrate.page", "WizardPage"),
    "review": ("review.page", "ReviewPage"),
    "maintain": ("maintain.page", "MaintainPage"),
}


KEYS = Message(
    "keys",
    "At the bench\n"
    "Space: the next step\n"
    "Enter: press the button that has the focus\n"
    "Any letter or digit: start the fruit's id\n"
    "Ctrl+R: redo the last point\n"
    "Ctrl+Z: undo the fruit\n"
    "Ctrl+D, Ctrl+T: a new dark, a new reference\n"
    "Ctrl+W: weigh for the oven\n\n"
    "Everywhere\n"
    "Ctrl+1 to Ctrl+5: the pages\n"
    "Menu key on a plot: export it",
)


def _add(menu: QMenu, text: str, action: Callable[[], object], keys: str = "") -> Any:
    item = menu.addAction(text)
    item.setShortcut(keys)
    item.triggered.connect(lambda: action())
    return item


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace, *, real_time: bool = True) -> None:
        super().__init__()
        self.setWindowTitle("nirapp")
        self.workspace = workspace
        self.bench = BenchPage(Station(workspace, real_time=real_time))
        self.bench.oven_wanted.connect(lambda sample: self.page("oven").weigh_wet(sample))
        self._pages: dict[str, Any] = {}
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.bench, tr("Bench"))
        for title in (tr("Oven"), tr("Calibrate"), tr("Review"), tr("Maintain")):
            holder = QWidget()
            QVBoxLayout(holder).setContentsMargins(0, 0, 0, 0)
            self.tabs.addTab(holder, title)
        for index, name in enumerate(("bench", *PAGES)):
            self.tabs.setTabIcon(index, QIcon(resource(f"icons/{name}.svg")))
        self.tabs.currentChanged.connect(self._load_page)
        self.installEventFilter(Tips(self))
        self.setCentralWidget(self.tabs)
        self._build_menus()
        self.setAcceptDrops(True)
        self.resize(1340, 700)

    def page(self, name: str) -> Any:
        if name not in self._pages:
            module, class_name = PAGES[name]
            page = getattr(import_module(f"nirapp.gui.{module}"), class_name)(self.workspace)
            self._pages[name] = page
            if hasattr(page, "history_changed"):
                page.history_changed.connect(self.bench.reload)
            if hasattr(page, "weighed"):
                page.weighed.connect(self.bench.announce)
            if hasattr(page, "attach_bench"):
                page.attach_bench(self.bench)
            if hasattr(page, "use_wanted"):
                page.use_wanted.connect(self._use_calibration)
            self._holder(name).layout().addWidget(page)
        return self._pages[name]

    def _holder(self, name: str) -> Any:
        return self.tabs.widget(1 + list(PAGES).index(name))

    def show_page(self, name: str) -> Any:
        self.tabs.setCurrentWidget(self.bench if name == "bench" else self._holder(name))
        return self.bench if name == "bench" else self.page(name)

    def _load_page(self, index: int) -> None:
        if index:
            self.page(list(PAGES)[index - 1])

    def _build_menus(self) -> None:
        bar = self.menuBar()
        file_menu = bar.addMenu(tr("&File"))
        _add(file_menu, tr("&Open…"), self._choose_file, "Ctrl+O")
        self._recent = file_menu.addMenu(tr("Open &recent"))
        self._recent.aboutToShow.connect(self._list_recent)
        file_menu.addSeparator()
        _add(file_menu, tr("&New session…"), self._new_session, "Ctrl+N")
        _add(file_menu, tr("&Continue a session at the bench…"), self._continue_session)
        _add(file_menu, tr("&Load a calibration…"), self.bench.choose_calibration, "Ctrl+L")
        _add(file_menu, tr("&Unload the calibration"), lambda: self.bench.use_calibration(None))
        file_menu.addSeparator()
        _add(file_menu, tr("&Quit"), self.close, "Ctrl+Q")
        view = bar.addMenu(tr("&View"))
        for index in range(self.tabs.count()):
            show = partial(self.tabs.setCurrentIndex, index)
            _add(view, self.tabs.tabText(index), show, f"Ctrl+{index + 1}")
        view.addSeparator()
        themes = zip(
            THEMES, (tr("Follow the system"), tr("Light theme"), tr("Dark theme")), strict=True
        )
        self._options(view.addMenu(tr("&Theme")), "theme", dict(themes), self._apply_theme)
        languages = {"system": tr("Follow the system"), "en": "English", "zh_CN": "简体中文"}
        restart = word("The language changes at the next start.\n语言将在下次启动时更改。")
        self._options(
            view.addMenu(tr("&Language")),
            "language",
            languages,
            lambda: tell(self, restart, is_bad=False),
        )
        drivers = {"cseabreeze": "cseabreeze", "pyseabreeze": "pyseabreeze"}
        self._options(view.addMenu(tr("Spectrometer &driver")), "backend", drivers, lambda: None)
        about = Message(
            "about", "nirapp {version}, under the MIT licence.", version=nirapp.__version__
        )
        help_menu = bar.addMenu(tr("&Help"))
        _add(help_menu, tr("&Keys"), lambda: tell(self, KEYS, is_bad=False), "F1")
        self.log_action = _add(help_menu, tr("Open the &log"), self._open_log)
        _add(help_menu, tr("&About"), lambda: tell(self, about, is_bad=False))

    def _options(
        self, menu: QMenu, name: str, options: dict[str, str], then: Callable[[], None]
    ) -> None:
        def choose(value: str) -> None:
            setattr(self.workspace.preferences, name, value)
            self.workspace.save()
            then()

        group = QActionGroup(menu)
        for value, text in options.items():
            item = group.addAction(_add(menu, text, partial(choose, value)))
            item.setCheckable(True)
            item.setChecked(getattr(self.workspace.preferences, name) == value)

    def _apply_theme(self) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        apply_theme(application, self.workspace.preferences.theme)

    def _open_log(self) -> None:
        path = log_path(self.workspace.home)
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            tell(self, Message("log_is_in", "The log is in {path}.", path=path))

    def _list_recent(self) -> None:
        self._recent.clear()
        for name in self.workspace.preferences.recent:
            if Path(name).exists():
                _add(self._recent, name.replace("&", "&&"), partial(self.open_path, Path(name)))

    def _choose_file(self) -> None:
        if paths := ask_open_many(self, tr("Open"), self.workspace.folder):
            self.open_path(*paths)

    def _new_session(self) -> None:
        def start() -> None:
            if path := ask_save(self, tr("New session"), self.workspace.new_session_path()):
                require_unused(path)
                self.bench.open_session(path)

        self.show_page("bench").banner.attempt(start)

    def _continue_session(self) -> None:
        if path := ask_open(self, tr("Continue a session"), self.workspace.folder):
            self.show_page("bench").open_session(path)

    def open_path(self, *paths: Path) -> None:
        """A calibration goes to the bench; data goes to the wizard if it shows, or to review."""
        try:
            if (
                len(paths) == 1
                and paths[0].is_file()
                and hdf5.kind_of(paths[0]) == hdf5.CALIBRATION
            ):
                self._use_calibration(paths[0])
                self.workspace.remember(paths[0])
            elif paths[0].suffix.lower() == ".zip":
                self._verify(paths[0])
            elif self.tabs.currentWidget() is self._holder("calibrate"):
                self.page("calibrate").go(0)
                self.page("calibrate").data.add(list(paths))
            else:
                self.show_page("review").open(paths)
        except Problem as problem:
            tell(self, problem)

    def _use_calibration(self, path: Path) -> None:
        if Calibration.load(path).inputs.names.size:  # readings or photographs, not spectra
            self.show_page("maintain").add(path)
        else:
            self.show_page("bench").use_calibration(path)

    def _verify(self, path: Path) -> None:
        from nirapp.tasks.lots import dispute

        facts = dispute.verify(path)
        self.workspace.remember(path)
        tell(self, dispute.verdict(facts), is_bad=not facts["reproduced"])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_path(
            *(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        pages = (self.bench, *self._pages.values())
        event.setAccepted(all(page.may_close() for page in pages if hasattr(page, "may_close")))

    def shut_down(self) -> None:
        for job in self.findChildren(JobBar):
            job.stop()
        self.bench.shut_down()
