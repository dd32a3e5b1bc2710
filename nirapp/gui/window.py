"""The main window: its pages and menus."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QTabWidget, QWidget

from instrument.isolation import BACKENDS
from nirapp.assets import asset
from nirapp.gui.bench.page import BenchPage
from nirapp.gui.dialogs import ask_open, ask_open_many, ask_save, tell
from nirapp.gui.jobs import JobBar
from nirapp.gui.keeping.office import Office
from nirapp.gui.page_holder import PageHolder
from nirapp.gui.saving import STILL_SAVING, SavingBar
from nirapp.gui.theme import THEMES, apply_theme
from nirapp.gui.tips import Tips
from nirapp.gui.widgets import column
from nirapp.messages import Message, Problem, render, tr, word
from nirapp.tasks.log import log_path
from nirapp.tasks.workspace import Workspace

if TYPE_CHECKING:  # each page but the bench loads when it is first shown, for a quick start
    from nirapp.gui.calibrate.page import WizardPage
    from nirapp.gui.lots.page import LotsPage
    from nirapp.gui.maintain.page import MaintainPage
    from nirapp.gui.oven.page import OvenPage
    from nirapp.gui.review.page import ReviewPage

PAGES = ("bench", "oven", "calibrate", "review", "maintain", "lots")
Page = TypeVar("Page", bound=QWidget)
KEYS = Message(
    "keys",
    "At the bench\n"
    "Space: the next step\n"
    "Enter: press the button that has the focus\n"
    "Any letter or digit: start the fruit's id\n"
    "Ctrl+R: redo the last point\n"
    "Ctrl+R, Ctrl+Y: at a question, take it again or go on\n"
    "Ctrl+Z: undo the fruit\n"
    "Ctrl+D, Ctrl+T: a new dark, a new reference\n"
    "Ctrl+W: weigh for the oven\n\n"
    "Everywhere\n"
    "Ctrl+1 to Ctrl+6: the pages\n"
    "Menu key on a plot: export it",
)


def _add(menu: QMenu, text: str, action: Callable[[], object], keys: str = "") -> Any:
    item = menu.addAction(text)
    item.setShortcut(keys)
    item.triggered.connect(lambda: action())
    return item


def _choices(
    menu: QMenu, texts: dict[str, str], current: str, choose: Callable[[str], None]
) -> None:
    group = QActionGroup(menu)
    for value, text in texts.items():
        item = group.addAction(_add(menu, text, partial(choose, value)))
        item.setCheckable(True)
        item.setChecked(value == current)


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace, *, real_time: bool = True) -> None:
        super().__init__()
        self.setWindowTitle("nirapp")
        self.workspace = workspace
        self.bench = BenchPage(workspace, real_time=real_time)
        self.bench.oven_wanted.connect(lambda sample: self.oven.weigh_wet(sample))
        self._close_checks = [self.bench.may_close]
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.bench, tr("Bench"))
        self._holders = {name: PageHolder(f"nirapp.gui.{name}.page") for name in PAGES[1:]}
        titles = (tr("Oven"), tr("Calibrate"), tr("Review"), tr("Maintain"), tr("Lots"))
        for holder, title in zip(self._holders.values(), titles, strict=True):
            self.tabs.addTab(holder, title)
        for index, name in enumerate(PAGES):
            self.tabs.setTabIcon(index, QIcon(str(asset(f"icons/{name}.svg"))))
        self.tabs.currentChanged.connect(self._load_soon)
        self.installEventFilter(Tips(self))
        self.office = Office(workspace)
        self.office.restored.connect(self._take_up_the_restored_lab)
        self.bench.check_wanted.connect(self._show_instrument_check)
        self.bench.product_wanted.connect(self._show_products)
        self._verifying = JobBar(partial(tell, self))
        self.setCentralWidget(centre := QWidget())
        centre.setLayout(layout := column((self.tabs, 1), self._verifying, self.office))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self._build_menus()
        self.setAcceptDrops(True)
        self.resize(1340, 700)
        self.bench.worker.reported.connect(self._tell_of_preferences)

    def _placed(self, name: str, page: Page) -> Page:
        self._holders[name].hold(page)
        return page

    @cached_property
    def oven(self) -> "OvenPage":
        from nirapp.gui.oven.page import OvenPage

        page = OvenPage(self.workspace, lambda: self.bench.view.session)
        page.history_changed.connect(self.bench.reload)
        page.weighed.connect(self.bench.announce)
        return self._placed("oven", page)

    @cached_property
    def calibrate(self) -> "WizardPage":
        from nirapp.gui.calibrate.page import WizardPage

        page = WizardPage(self.workspace)
        page.use_wanted.connect(self.open_path)
        self._close_checks.append(page.may_close)
        return self._placed("calibrate", page)

    @cached_property
    def review(self) -> "ReviewPage":
        from nirapp.gui.review.page import ReviewPage

        page = ReviewPage(self.workspace, lambda: self.bench.view.session)
        page.history_changed.connect(self.bench.reload)
        return self._placed("review", page)

    @cached_property
    def maintain(self) -> "MaintainPage":
        from nirapp.gui.maintain.page import MaintainPage

        page = MaintainPage(self.workspace, self.bench)
        page.history_changed.connect(self.bench.reload)
        page.use_wanted.connect(self.open_path)
        return self._placed("maintain", page)

    @cached_property
    def lots(self) -> "LotsPage":
        from nirapp.gui.lots.page import LotsPage

        page = LotsPage(self.workspace)
        page.history_changed.connect(self.bench.reload)
        return self._placed("lots", page)

    def _show_instrument_check(self) -> None:
        self._show_soon("maintain", lambda page: page.tabs.setCurrentWidget(page.instrument))

    def _show_products(self) -> None:
        self._show_soon("lots", lambda page: page.setCurrentWidget(page.products))

    def _take_up_the_restored_lab(self) -> None:
        self.workspace.read_preferences()
        self.bench.restore()

    def show_page(self, name: str) -> Any:
        """Show one of `PAGES`, and return it."""
        page = self._load_page(PAGES.index(name))
        self.tabs.setCurrentIndex(PAGES.index(name))
        return page

    def _show_soon(self, name: str, then: Callable[[Any], object]) -> None:
        """Like `show_page`, but the window stays alive while the page loads."""
        index = PAGES.index(name)
        self.tabs.setCurrentIndex(index)
        self._holders[name].when_imported(lambda: then(self._load_page(index)))

    def _load_soon(self, index: int) -> None:
        if holder := self._holders.get(PAGES[index]):
            holder.when_imported(partial(self._load_page, index))

    def _load_page(self, index: int) -> QWidget:
        pages: dict[str, Callable[[], QWidget]] = {
            "bench": lambda: self.bench,
            "oven": lambda: self.oven,
            "calibrate": lambda: self.calibrate,
            "review": lambda: self.review,
            "maintain": lambda: self.maintain,
            "lots": lambda: self.lots,
        }
        return pages[PAGES[index]]()

    def _tell_of_preferences(self) -> None:
        if problem := self.workspace.take_problem():
            self.statusBar().showMessage(render(problem))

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
        lab_menu, office = bar.addMenu(tr("L&ab")), self.office
        _add(lab_menu, tr("Products…"), self._show_products)
        _add(lab_menu, tr("Settings…"), office.edit_settings)
        _add(lab_menu, tr("Managers…"), office.edit_managers)
        _add(lab_menu, tr("Add sessions…"), office.add_sessions)
        lab_menu.addSeparator()
        _add(lab_menu, tr("Back up now…"), office.back_up)
        _add(lab_menu, tr("Restore a backup…"), office.restore)
        view = bar.addMenu(tr("&View"))
        for index in range(self.tabs.count()):
            show = partial(self.tabs.setCurrentIndex, index)
            _add(view, self.tabs.tabText(index), show, f"Ctrl+{index + 1}")
        view.addSeparator()
        themes = zip(
            THEMES, (tr("Follow the system"), tr("Light theme"), tr("Dark theme")), strict=True
        )
        preferences = self.workspace.preferences
        _choices(view.addMenu(tr("&Theme")), dict(themes), preferences.theme, self._use_theme)
        languages = {"system": tr("Follow the system"), "en": "English", "zh_CN": "简体中文"}
        _choices(view.addMenu(tr("&Language")), languages, preferences.language, self._use_language)
        drivers = {backend: backend for backend in BACKENDS}
        driver_menu = view.addMenu(tr("Spectrometer &driver"))
        _choices(driver_menu, drivers, preferences.backend, self.bench.choose_backend)

        help_menu = bar.addMenu(tr("&Help"))
        _add(help_menu, tr("&Keys"), lambda: tell(self, KEYS, is_bad=False), "F1")
        self.log_action = _add(help_menu, tr("Open the &log"), self._open_log)
        _add(help_menu, tr("Save a support file…"), office.save_support_file)
        _add(help_menu, tr("&About"), self.show_about)

    def show_about(self) -> None:
        from nirapp.gui.about import About

        About(self).open()

    def _use_theme(self, theme: str) -> None:
        self.workspace.prefer(theme=theme)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        apply_theme(application, theme)

    def _use_language(self, language: str) -> None:
        self.workspace.prefer(language=language)
        in_both = word("The language changes at the next start.\n语言将在下次启动时更改。")
        tell(self, in_both, is_bad=False)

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
                self.bench.start_session(path)

        self.show_page("bench").banner.attempt(start)

    def _continue_session(self) -> None:
        if path := ask_open(self, tr("Continue a session"), self.workspace.folder):
            self.show_page("bench").open_session(path)

    def open_path(self, *paths: Path) -> None:
        """A calibration goes to the bench; data goes to the wizard if it shows, or to review."""
        from nirapp.tasks.info import FileKind, kind_of_file

        try:
            kind = kind_of_file(paths[0]) if len(paths) == 1 else FileKind.DATA
            if kind == FileKind.BENCH_CALIBRATION:
                self.show_page("bench").use_calibration(paths[0])
            elif kind == FileKind.COMPANION_CALIBRATION:
                self.show_page("maintain").add(paths[0])
            elif kind == FileKind.DISPUTE_FILE:
                self._verify(paths[0])
            elif PAGES[self.tabs.currentIndex()] == "calibrate":
                self.calibrate.go(0)
                self.calibrate.data.add(list(paths))
            else:
                self.show_page("review").open(paths)
            if kind != FileKind.DATA:
                self.workspace.remember(paths[0])
        except Problem as problem:
            tell(self, problem)

    def _verify(self, path: Path) -> None:
        from nirapp.tasks.lots import dispute

        self._verifying.start(
            tr("Working…"),
            lambda _: dispute.verify(path),
            lambda facts: tell(self, dispute.verdict(facts), is_bad=not facts["reproduced"]),
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_path(
            *(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if any(saving.busy for saving in self.findChildren(SavingBar)):
            tell(self, STILL_SAVING, is_bad=False)  # or nobody would hear if it failed
            event.ignore()
            return
        event.setAccepted(all(may_close() for may_close in self._close_checks))

    def shut_down(self) -> None:
        self.office.timer.stop()
        for saving in self.findChildren(SavingBar):  # first, as what follows it may start a job
            saving.stop()
        for job in self.findChildren(JobBar):
            job.stop()
        self.bench.shut_down()
