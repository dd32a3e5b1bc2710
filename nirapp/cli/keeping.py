"""Keeping the lab: its settings, people, sessions, audit trail and backups."""

import getpass
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from nirapp.cli.options import Command, actor, add_operator, add_since, no_options
from nirapp.cli.terminal import print_facts, print_rows, progress_line, say, start_reports

if TYPE_CHECKING:
    from nirapp.records.calibration import Calibration


def _lab_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--name", help="shown on certificates")
    add("--logo", type=Path, metavar="FILE.png")
    add("--lims", metavar="FOLDER", help="where each closed lot is written")
    add("--backups", metavar="FOLDER", help="where the window makes a daily backup")
    add("--balance", metavar="PORT", help="such as COM3, or COM3,2400,7E1")
    add_operator(parser)
    parser.epilog = 'An empty value, as in --lims "", switches that off.'


def _lab(options: Namespace) -> None:
    from nirapp.tasks.keeping.settings import LabSettings, change_settings, lab_settings
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.lims import send_waiting

    lab = Lab()
    given = {
        name: value for name in LabSettings._fields if (value := getattr(options, name)) is not None
    }
    if given or options.logo:
        change_settings(lab, actor(options), lab_settings(lab)._replace(**given), options.logo)
    say(*send_waiting(lab))
    print_facts({"folder": str(lab.home)} | lab_settings(lab)._asdict(), as_json=False)


def _managers_options(parser: ArgumentParser) -> None:
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--set", metavar="NAME", help="add one, or change a PIN; it is asked for")
    change.add_argument("--remove", metavar="NAME")
    add_operator(parser)
    parser.epilog = (
        "Scripts give the acting manager's PIN in NIRAPP_PIN, and a new one on standard input."
    )


def _new_pin(name: str) -> str:
    from nirapp.tasks.people import confirmed_pin

    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    return confirmed_pin(getpass.getpass(f"New PIN for {name}: "), getpass.getpass("Again: "))


def _managers(options: Namespace) -> None:
    from nirapp.tasks import people
    from nirapp.tasks.lab import Lab

    register, who = Lab().register, actor(options)
    if options.set:
        people.require_manager(register, who)  # before a new PIN is typed in vain
        people.set_manager(register, who, options.set, _new_pin(options.set))
    elif options.remove:
        people.remove_manager(register, who, options.remove)
    print("manager")
    print_rows([name] for name in people.manager_names(register))


def _sessions_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("add", type=Path, nargs="*", metavar="SESSION.h5", help="made elsewhere, or moved")
    add("--forget", type=Path, metavar="SESSION.h5", help="its fruit count no more")
    add("--reason", default="", metavar="TEXT")
    add_operator(parser)


def _sessions(options: Namespace) -> None:
    from nirapp.tasks.keeping.settings import forget_session, register_sessions
    from nirapp.tasks.lab import Lab

    lab = Lab()
    if options.forget:
        forget_session(lab, actor(options), options.forget, options.reason)
    say(*register_sessions(lab, options.add))
    print("session,exists")
    paths = (lab.home / place for place in lab.register.sessions())
    print_rows([str(path), str(path.exists()).lower()] for path in paths)


def _audit(options: Namespace) -> None:
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.lots.listing import audit_trail

    changes = audit_trail(Lab(), options.since)
    print("time,who,what,subject,old,new,why")
    print_rows(changes)


def _archive_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.zip")
    add_operator(parser)


def _backup(options: Namespace) -> bool:
    from nirapp.tasks.keeping.backup import back_up
    from nirapp.tasks.lab import Lab

    with progress_line("Backing up") as progress:
        missing = back_up(Lab(), actor(options), options.file, progress)
    say(*missing, f"Wrote and verified {options.file}.")
    return not missing


def _restore(options: Namespace) -> None:
    from nirapp.tasks.keeping.backup import restore
    from nirapp.tasks.lab import Lab

    say(restore(Lab(), actor(options), options.file))


def _report(calibration: "Calibration") -> bytes:
    start_reports()
    from nirapp.reports.calibration import calibration_document

    return calibration_document(calibration, Path("model.h5")).pdf_bytes()


def _selftest(options: Namespace) -> bool:
    import nirapp
    from nirapp.tasks.lab import Lab
    from nirapp.tasks.selftest import selftest

    print("check,result,detail")
    failed = 0
    for check in selftest(Lab(), _report):
        print_rows([[check.name, "pass" if check.passed else "fail", check.detail]])
        failed += not check.passed
    say(
        f"nirapp {nirapp.__version__}: "
        + (f"{failed} failed." if failed else "every check passed.")
    )
    return not failed


def _support_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.zip")


def _support(options: Namespace) -> None:
    from nirapp.tasks.keeping.support import write_support_file
    from nirapp.tasks.lab import Lab

    write_support_file(Lab(), options.file)
    say(f"Wrote {options.file}. It holds no measurements.")


COMMANDS = (
    Command("backup", "write the whole lab into one zip", _archive_options, _backup),
    Command("restore", "fill an empty lab from a backup", _archive_options, _restore),
    Command("audit", "list who changed what", add_since, _audit),
    Command("lab", "show or change the lab's settings", _lab_options, _lab),
    Command("managers", "list the managers, or set a PIN", _managers_options, _managers),
    Command("sessions", "list the lab's sessions, or add some", _sessions_options, _sessions),
    Command("selftest", "check this installation against known answers", no_options, _selftest),
    Command("support", "pack the log, versions and USB devices", _support_options, _support),
)
