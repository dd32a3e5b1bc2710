"""Set up a private environment on first use, then run nirapp or its tests.

python scripts/run.py demo       or any other nirapp command
python scripts/run.py test       further arguments go to pytest
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "constraints.txt"
NEWEST_TESTED = (3, 14)  # the pinned versions may have no builds for a later Python


def install(extra: str) -> None:
    """Install unless it was done already, here, for these requirements."""
    stamp = ENVIRONMENT / f"installed{extra}"
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    is_broken = not (PYTHON.exists() and any(PYTHON.parent.glob("pip*")))
    if is_broken and subprocess.call([sys.executable, "-m", "venv", ENVIRONMENT]):
        sys.exit("No environment could be made. On Debian or Ubuntu, install python3-venv.")
    pins = ["-c", CONSTRAINTS.name] if sys.version_info[:2] <= NEWEST_TESTED else []
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", *pins, "-e", f".{extra}"]
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; see the messages above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("nirapp needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "nirapp", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
