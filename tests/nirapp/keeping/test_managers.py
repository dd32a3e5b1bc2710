"""Once a PIN is set, neither the command line nor the window lets a technician do these."""

import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLineEdit

from benchmarks.window import settle
from nirapp.gui.dialogs import FormDialog
from nirapp.messages import InputError
from nirapp.records.journal import read_session
from nirapp.records.rows import Edit, ReferenceValue
from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.people import require_manager, set_manager

MANAGER = Actor("Wu", "2468")


@pytest.fixture
def lab(lab_commands, run):
    lab_commands.measure("s.h5", "L1")
    lab_commands.measure("s.h5", "loose", product="")
    lab_commands.close("L1")
    run("oven", "s.h5", "--sample", 1, "--dish", 4, "--empty", 20, "--wet", 30)
    for _ in range(2):
        run("oven", "s.h5", "--dish", 4, "--dry", 27.5, "--notebook")
    lab_commands.raise_an_alarm()
    set_manager(Lab().register, MANAGER, *MANAGER)
    return lab_commands


def records(home):
    """All that a guarded action could change."""
    with closing(sqlite3.connect(home / "history.sqlite")) as db:
        queries = (
            *(f"SELECT * FROM {table}" for table in ("products", "lot_events", "managers")),
            "SELECT * FROM entries WHERE kind = 'acknowledged'",
            "SELECT * FROM settings WHERE name IN ('name', 'bench calibration')",
            "SELECT * FROM audit WHERE what IN ('bench limits', 'session forgotten')",
        )
        stored = [db.execute(query).fetchall() for query in queries]
    sessions = [read_session(Path(name)) for name in ("s.h5", "checks.h5")]
    return stored, [(len(one[Edit]), len(one[ReferenceValue])) for one in sessions]


COMMANDS = {
    "product": "product A --limit moisture=:45",
    "calibration": "measure s.h5 --device mock --calibration {sugar}",
    "reopen": "reopen L1 --reason Again",
    "take back": "oven s.h5 --dish 4 --take-back",
    "acknowledge": "monitor {moisture} --acknowledge Seen",
    "own limits": "lot {moisture} s.h5 --lot loose --max 12 --certificate c.pdf",
    "settings": "lab --name Other",
    "manager": "managers --set Li",
    "remove": "managers --remove Wu",
    "forget": "sessions --forget s.h5 --reason Gone",
}


def test_the_command_line(lab, run, private_home, sugar_file, monkeypatch):
    for name, line in COMMANDS.items():
        words = [word.format(sugar=sugar_file, moisture=lab.calibration) for word in line.split()]
        before = records(private_home)
        for operator, pin in (("Li", ""), ("Wu", ""), ("Li", MANAGER.pin), ("Wu", "1357")):
            monkeypatch.setenv("NIRAPP_PIN", pin)
            refused = run(*words, "--operator", operator)
            assert (refused.status, "PIN" in refused.err) == (2, True), (name, refused.err)
        assert records(private_home) == before, name
        monkeypatch.setenv("NIRAPP_PIN", MANAGER.pin)
        monkeypatch.setattr("sys.stdin", io.StringIO("9753\n"))
        done = run(*words, "--operator", "wu")
        assert records(private_home) != before, (name, done.err)
        if name == "remove":
            set_manager(Lab().register, Actor("Li", "9753"), *MANAGER)


def test_restoring_on_the_command_line(lab, run, monkeypatch):
    run("backup", "lab.zip")
    monkeypatch.setenv("NIRAPP_HOME", "restored")
    assert (run("restore", "lab.zip", "--operator", "Li").status, lab.lots()) == (2, [])
    monkeypatch.setenv("NIRAPP_PIN", MANAGER.pin)
    assert run("restore", "lab.zip", "--operator", "Wu").status == 0


class Hands:
    """Works the window as someone who gives this name and PIN when asked, or else cancels."""

    def __init__(self, window, monkeypatch):
        self.window, self.who = window, None
        monkeypatch.setattr(FormDialog, "exec", lambda dialog: self.sign_in(dialog))
        monkeypatch.setattr("nirapp.gui.oven.page.confirm", lambda *_: True)
        monkeypatch.setattr("nirapp.gui.bench.page.ask_save", lambda *_: Path("c.pdf"))

    def sign_in(self, dialog):
        for field, text in zip(dialog.findChildren(QLineEdit), self.who or ("", ""), strict=True):
            field.setText(text)
        dialog.accept()
        dialog.reject()

    def wait(self):
        settle(self.window)

    def page(self, name):
        page = self.window.show_page(name)
        self.wait()
        return page

    def fill(self, **texts):
        """Enter texts into the open dialog's fields by their place, and press OK."""
        (dialog,) = [one for one in self.window.findChildren(FormDialog) if one.isVisible()]
        fields = [one for one in dialog.findChildren(QLineEdit) if one.isVisible()]
        for place, text in texts.items():
            fields[{"first": 0, "second": 1, "third": 2, "last": -1}[place]].setText(text)
        dialog.accept()
        dialog.reject()

    def product(self):
        page = self.page("lots")
        page.setCurrentWidget(page.products)
        page.products.revise.click()
        self.fill(third="45")
        page.setCurrentIndex(0)

    def reopen(self):
        page = self.page("lots")
        page.search.setText("L1")
        self.wait()
        page.reopen()
        self.fill(last="Again")

    def limits(self):
        bench = self.page("bench")
        bench.lot.high.setText("35")
        bench.lot.high.editingFinished.emit()

    def own_limits(self):
        bench = self.page("bench")
        bench.details.lot.setText("loose")
        bench.issue_certificate()

    def take_back(self):
        page = self.page("oven")
        page.dish.setText("4")
        page.take_back()

    def correct(self):
        page = self.page("review")
        page.open([Path("checks.h5")])
        self.wait()
        page.table.selectRow(0)
        page.correct_value()
        self.fill(first="22.5", last="Misread")

    def acknowledge(self):
        self.page("maintain").monitor.acknowledge()
        self.fill(last="Seen")

    def settings(self):
        self.window.office.edit_settings()
        self.fill(first="Other")

    def manager(self):
        self.window.office.edit_managers()
        self.fill(first="Li", second="9753", third="9753")


def test_the_window(lab, open_window, monkeypatch, private_home, sugar_file):
    window = open_window(calibration=str(lab.calibration), session=str(Path("s.h5").absolute()))
    hands = Hands(window, monkeypatch)
    actions = [hands.product, hands.reopen, hands.limits, hands.own_limits, hands.take_back]
    actions += [hands.correct, hands.acknowledge, hands.settings, hands.manager]
    for act in [*actions, lambda: window.open_path(sugar_file)]:
        before = records(private_home)
        for hands.who in (None, Actor("Li", MANAGER.pin), MANAGER):
            act()
            hands.wait()
            assert (records(private_home) != before) == (hands.who == MANAGER), (act, hands.who)


def test_restoring_in_the_window(lab, run, open_window, monkeypatch, tmp_path):
    run("backup", "lab.zip")
    window = open_window(tmp_path / "restored")
    hands = Hands(window, monkeypatch)
    monkeypatch.setattr("nirapp.gui.keeping.office.ask_open", lambda *_, **__: Path("lab.zip"))
    for who in (Actor("Li", "1357"), MANAGER):
        window.office.restore()
        hands.wait()
        hands.fill(first=who.name, second=who.pin)
        hands.wait()
        assert bool(window.workspace.lab.register.products()) == (who == MANAGER)


def test_a_pin_is_not_stored_and_guessing_is_slowed(private_home):
    set_manager(register := Lab().register, MANAGER, "Wu", "open sesame")
    assert b"sesame" not in (private_home / "history.sqlite").read_bytes()
    codes = []
    for pin in ("1", "2", "3", "open sesame"):
        with pytest.raises(InputError) as refusal:
            require_manager(register, Actor("Wu", pin))
        codes.append(refusal.value.code)
    assert codes == ["wrong_pin"] * 3 + ["too_many_tries"]
