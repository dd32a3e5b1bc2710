"""Close each lot of the lab in a process that is killed on the way, and print what is left.

The kills are spread evenly over the calls that touch a file or a database.
"""

import json
import os
import signal
import sys
from pathlib import Path

from nirapp.tasks.actor import Actor
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.issuing import stored_pdf
from nirapp.tasks.lots.lims import send_waiting
from nirapp.tasks.lots.release import close_lot

TOUCHING = {"execute", "__exit__", "close", "open", "write", "flush", "fsync", "replace", "unlink"}


def close(name, fatal_call=None):
    """Return the number of such calls from the drawing of the certificate on."""
    calls = 0

    def count(frame, event, function):
        nonlocal calls
        if event == "c_call" and function.__name__ in TOUCHING:
            calls += 1
            if calls == fatal_call:
                os.kill(os.getpid(), signal.SIGKILL)

    def draw(certificate):
        sys.setprofile(count)
        return f"%PDF-{certificate.number}".encode()

    close_lot(Lab(), Actor("Li"), name, lambda: draw)
    sys.setprofile(None)
    return calls


def take_away(folder):
    """As a LIMS does, so that a file sent twice would be seen twice."""
    taken = [path for path in folder.iterdir() if not path.name.startswith(".")]
    contents = [(path.suffix, path.read_text()) for path in taken]
    for path in taken:
        path.unlink()
    return contents


def main(folder, *names):
    close(names[0])
    calls = close(names[1])
    take_away(folder := Path(folder))
    for number, name in enumerate(lots := names[2:]):
        if not (child := os.fork()):
            close(name, 1 + number * (calls - 1) // len(lots))
            os._exit(0)
        was_killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
        received, record = take_away(folder), Lab().register.lot(name)
        early = len(received)
        if not record.is_closed:
            close(name)
        send_waiting(Lab())
        certificate = Lab().register.lot(name).certificate.number
        left = {
            "killed": was_killed,
            "closed": record.is_closed,
            "early": early,
            "number": certificate,
            "pdf": stored_pdf(Lab(), certificate).decode(),
            "received": received + take_away(folder),
        }
        print(json.dumps(left), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
