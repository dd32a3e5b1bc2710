"""Calibrating, the study and the wizard, each beside release 0.1.0, and a folder beside numpy.

    python -m benchmarks.first_release [WORK ...] [--table TABLE TARGET]

The fruit are simulated. With `--table`, a real table is calibrated too.
"""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import nirapp
from benchmarks.common import HERE, command, compare, compile_sources, first_release, seconds

# It runs under either release, in which the page has different names.
WIZARD = """
import sys, tempfile, time
from pathlib import Path
import nirapp
from benchmarks.window import open_window, settle

with tempfile.TemporaryDirectory() as home:
    window = open_window(Path(home))
    started = time.perf_counter()
    wizard = window.show_page("wizard" if nirapp.__version__ == "0.1.0" else "calibrate")
    wizard.data.add([Path(sys.argv[1])])
    while wizard.step is not wizard.save:
        settle(window)
        wizard.forward()
    print(time.perf_counter() - started)
    window.shut_down()
"""
OCEAN_HEADER = """Data from {name} Node

Date: Mon Oct 12 {clock} CST 2026
User: lab
Spectrometer: NQ25B0001
Trigger mode: 0
Integration Time (sec): 1.800000E-2
Scans to average: 32
Electric dark correction enabled: false
Nonlinearity correction enabled: true
Boxcar width: 3
XAxis mode: Wavelengths
Number of Pixels in Spectrum: 256
>>>>>Begin Spectral Data<<<<<
"""
WORKS = ("calibrate", "study", "wizard", "auto", "folder")


class Releases:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sources = (HERE.parent, first_release(folder / "first"))

    def session(self, count: int) -> Path:
        """0.1.0 writes it, so that both can read it."""
        path = self.folder / f"{count}.h5"
        if not path.exists():
            words = ("-m", "nirapp", "simulate", path, "--fruit", count, "--seed", 101)
            command(*words, folder=self.sources[1])()
        return path

    def time_command(self, title: str, *words: object, repeats: int = 1) -> None:
        def run(source: Path) -> None:
            with tempfile.TemporaryDirectory(dir=self.folder) as home:
                os.environ["NIRAPP_HOME"] = home
                output = ("-o", Path(home) / "model.h5") if words[0] == "calibrate" else ()
                command("-m", "nirapp", *words, *output, folder=source)()

        ours, theirs = (seconds(partial(run, source), repeats) for source in self.sources)
        compare(title, ours, "0.1.0", theirs)

    def time_wizard(self, count: int) -> None:
        runs = (command("-c", WIZARD, self.session(count), folder=one) for one in self.sources)
        ours, theirs = (float(run()) for run in runs)
        compare(f"The whole wizard, {count:,} fruit", ours, "0.1.0", theirs)


def write_ocean_files(session: Path, folder: Path) -> None:
    rows = nirapp.read(session)
    folder.mkdir()
    for number, (sample, spectrum) in enumerate(zip(rows.samples, rows.values, strict=True)):
        pairs = zip(rows.axis, spectrum, strict=True)
        lines = "".join(f"{nm:.3f}\t{100 * value:.2f}\n" for nm, value in pairs)
        path = folder / f"{sample}_{number % 3 + 1}.txt"
        clock = f"{8 + number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}"
        path.write_text(OCEAN_HEADER.format(name=path.name, clock=clock) + lines)


def time_folder(session: Path, folder: Path) -> None:
    write_ocean_files(session, folder)
    ours = seconds(lambda: nirapp.read(folder), 3)
    loop = seconds(lambda: [np.loadtxt(one, skiprows=14) for one in folder.iterdir()], 3)
    compare("A folder of 15,000 OceanView files", ours, "a numpy.loadtxt loop", loop)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", default=WORKS, help=", ".join(WORKS))
    parser.add_argument("--table", nargs=2, metavar=("TABLE", "TARGET"))
    options = parser.parse_args()
    compile_sources()
    with tempfile.TemporaryDirectory() as name:
        both, target = Releases(Path(name)), ("--target", "moisture")
        if "calibrate" in options.works:
            words = ("calibrate", both.session(220), *target)
            both.time_command("calibrate, 220 fruit", *words, repeats=3)
        if options.table:
            table, column = Path(options.table[0]).resolve(), options.table[1]
            words = ("calibrate", table, "--target", column)
            both.time_command(f"calibrate, {table.name}", *words, repeats=3)
        if "study" in options.works:
            both.time_command("study, 220 fruit", "study", both.session(220), *target)
        if "wizard" in options.works:
            both.time_wizard(5000)
        if "auto" in options.works:
            words = ("calibrate", both.session(20_000), *target)
            both.time_command("auto, 20,000 fruit", *words, "--recipe", "auto")
        if "folder" in options.works:
            time_folder(both.session(5000), Path(name) / "files")


if __name__ == "__main__":
    main()
