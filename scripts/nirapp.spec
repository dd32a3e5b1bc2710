"""PyInstaller's recipe. Run it through freeze.py, which first writes what it needs into build/."""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_all, collect_dynamic_libs, copy_metadata

import nirapp

ROOT = Path(SPECPATH).parent
BUILD = ROOT / "build"
UNUSED_MODULES = [
    *("tkinter", "pytest", "_pytest", "mypy", "hypothesis", "dask", "distributed", "babel"),
    *("setuptools", "onnxruntime", "onnx.reference", "onnx.backend", "matplotlib", "networkx"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "PySide6.QtNetwork", "PySide6.QtTest"),
    *("PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtUiTools", "PySide6.QtDesigner"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingtk", "pydantic.v1", "pydoc_data"),
    *("skimage.feature", "skimage.restoration", "skimage.metrics", "skimage.morphology"),
    *("skimage.measure", "skimage.draw", "skimage.filters.rank"),
    "scipy.io._fast_matrix_market._fmm_core",
]
# Software OpenGL, other languages' translations and libraries' sample data.
UNUSED_FILES = re.compile(
    r"opengl32sw|Qt6(Network|Qml|Quick|Pdf|VirtualKeyboard)|qtuiotouch|qpdf|qdirect2d"
    r"|translations/(?!qtbase_zh_CN).*\.qm$|sklearn/datasets/|skimage/data/.*\.(png|jpg|npy|npz|tif|gif)$"
    r"|\.(pyx|pxd|pxi|tp|lib|po)$|/tests/|dist-info/(?!METADATA|entry_points)"
)

# The public names are imported by name, which PyInstaller cannot follow.
sources = (
    path.relative_to(ROOT).with_suffix("")
    for package in ("nirapp", "instrument", "chemometrics")
    for path in (ROOT / package).rglob("[a-z]*.py")
)
hidden = [".".join(path.parts) for path in sources] + ["scipy.linalg.cython_lapack"]
data = [(str(ROOT / "resources"), "nirapp/resources")]
data += [(str(BUILD / "third-party-notices.txt"), "nirapp/resources")]
binaries = collect_dynamic_libs("libusb_package")
for package in (BUILD / "packages.txt").read_text().split():
    data += copy_metadata(package)  # its version, for the support file
for package in ("seabreeze", "chardet"):
    for collected, more in zip((data, binaries, hidden), collect_all(package)):
        collected += more

found = Analysis(
    [str(ROOT / "scripts/frozen_entry.py")],
    pathex=[str(ROOT)],
    binaries=binaries,
    datas=data,
    hiddenimports=hidden,
    excludes=UNUSED_MODULES,
)


def version_resource(name):
    if sys.platform != "win32":
        return None
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, nirapp.__version__.split(".")), 0)
    texts = {"ProductName": "nirapp", "FileDescription": "nirapp", "OriginalFilename": f"{name}.exe"}
    texts |= dict.fromkeys(("FileVersion", "ProductVersion"), nirapp.__version__)
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def used(files):
    return [one for one in files if not UNUSED_FILES.search(Path(one[0]).as_posix())]


modules = PYZ(found.pure)
programs = [
    EXE(
        modules,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=has_console,
        icon=str(BUILD / "nirapp.ico"),
        version=version_resource(name),
    )
    for name, has_console in (("nirapp", True), ("nirapp-window", False))
]
COLLECT(*programs, used(found.binaries), used(found.datas), name="nirapp")
