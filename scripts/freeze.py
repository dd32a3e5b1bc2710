"""Build `dist/nirapp`, a folder that runs on a bench PC without Python. Needs the `bundle` extra.

Run it on the system that it is for. With `--installer`, NSIS then makes `dist/nirapp-setup.exe`.
"""

import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import nirapp
from nirapp.tasks.keeping.support import NOTICES_FILE

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PREFACE = """\
nirapp {version} is under the MIT licence, which follows. It comes with the software below.

Qt and PySide6 are used under the GNU Lesser General Public License 3, and libusb under its version
2.1. They are unchanged, and are separate libraries in the folder _internal, where you may replace
them. Their sources are at https://download.qt.io/official_releases/ and https://libusb.info/, and
the notices of the code that Qt contains are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
The texts of those licences are at the end.
"""


def shipped_packages() -> list[str]:
    """Return nirapp's dependencies, with those of its extras for users, and all of theirs."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    waiting, found = [*project["dependencies"], *extras["images"], *extras["onnx"]], set()
    while waiting:
        needed = Requirement(waiting.pop())
        if needed.marker is None or needed.marker.evaluate({"extra": ""}):
            package = metadata.distribution(needed.name)
            waiting += [] if package.name in found else package.requires or []
            found.add(package.name)
    return sorted(found)


def notices() -> str:
    options = ["--format=plain-vertical", "--with-urls", "--with-license-file", "--no-license-path"]
    options += ["--with-notice-file", "--with-system", f"--output-file={BUILD / 'packages.txt'}"]
    command = [sys.executable, "-m", "piplicenses", *options, "--packages", *shipped_packages()]
    subprocess.run(command, check=True)
    python = Path(sys.base_prefix)
    files = [ROOT / "LICENSE", BUILD / "packages.txt", *python.glob("LICENSE*.txt")]
    files += [*python.glob("lib/python3*/LICENSE.txt"), *sorted(ROOT.glob("resources/licences/*"))]
    # pip-licenses writes UNKNOWN for each package that has no NOTICE file.
    texts = (file.read_text("utf-8").replace("\nUNKNOWN\n", "\n") for file in files)
    return f"\n{'=' * 79}\n".join([PREFACE.format(version=nirapp.__version__), *texts])


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    (BUILD / NOTICES_FILE).write_text(notices(), "utf-8")
    (BUILD / "packages.txt").write_text("\n".join(shipped_packages()))
    (BUILD / "version.nsh").write_text(f'!define VERSION "{nirapp.__version__}"\n')
    icon = QImageReader(str(ROOT / "resources/icon.svg"))
    icon.setScaledSize(QSize(256, 256))
    if not icon.read().save(str(BUILD / "nirapp.ico")):
        sys.exit(f"The icon could not be drawn: {icon.errorString()}")
    places = [f"--workpath={BUILD / sys.platform}", f"--distpath={ROOT / 'dist'}"]
    spec = ROOT / "scripts/nirapp.spec"
    subprocess.run([sys.executable, "-m", "PyInstaller", "-y", *places, spec], check=True)
    if "--installer" in sys.argv:
        subprocess.run(
            ["makensis", "-V2", "-INPUTCHARSET", "UTF8", ROOT / "scripts/installer.nsi"], check=True
        )


if __name__ == "__main__":
    main()
