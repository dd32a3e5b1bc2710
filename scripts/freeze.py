"""Build `dist/nirapp`, a folder that runs on a bench PC without Python. Needs `pyinstaller`.

Run it on the system that it is for.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENTRY = """
import multiprocessing, sys
multiprocessing.freeze_support()
if sys.argv[-1] == "instrument.driver_process":
    from instrument.driver_process import serve
    serve()
from nirapp.cli.main import main
sys.exit(main())
"""


def main() -> None:
    # The public names are imported by name, which PyInstaller cannot follow.
    packages = ("nirapp", "instrument", "chemometrics")
    sources = (
        path.relative_to(ROOT)
        for package in packages
        for path in (ROOT / package).rglob("[a-z]*.py")
    )
    options = [f"--hidden-import={'.'.join(path.with_suffix('').parts)}" for path in sources]
    options += [
        "--collect-all=seabreeze",
        "--collect-all=chardet",
        "--hidden-import=scipy.linalg.cython_lapack",
    ]
    options += [
        f"--exclude-module={name}"
        for name in ("tkinter", "pytest", "mypy", "hypothesis", "dask", "distributed")
    ]
    options += [f"--add-data={ROOT / 'resources'}{os.pathsep}nirapp/resources", f"--paths={ROOT}"]
    with tempfile.TemporaryDirectory() as work:
        (entry := Path(work) / "entry.py").write_text(ENTRY)
        options += [f"--workpath={work}", f"--specpath={work}", f"--distpath={ROOT / 'dist'}"]
        subprocess.run(
            [sys.executable, "-m", "PyInstaller", "-y", "--name=nirapp", *options, entry],
            check=True,
        )


if __name__ == "__main__":
    main()
