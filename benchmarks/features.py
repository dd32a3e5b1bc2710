"""Every feature through the library, the command line and the window, as a Markdown table.

The arguments are the numbers of simulated fruit. Each figure is one run, in seconds.
"""

import contextlib
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

from PySide6.QtWidgets import QFileDialog

import nirapp
from benchmarks.common import compile_sources, run_nirapp, seconds
from benchmarks.window import open_window, settle
from nirapp.formats.writing import Output
from nirapp.gui.load.preview import Preview
from nirapp.gui.window import MainWindow
from nirapp.records.index import LotFilter
from nirapp.records.request import ReadOptions
from nirapp.reports.calibration import calibration_document
from nirapp.reports.certificate import certificate_pdf
from nirapp.tasks.actor import Actor
from nirapp.tasks.bench.simulate import simulate
from nirapp.tasks.calibrate.handing_on import hand_on
from nirapp.tasks.keeping.backup import back_up
from nirapp.tasks.keeping.settings import register_sessions
from nirapp.tasks.lab import Lab
from nirapp.tasks.load.exporting import exported, save
from nirapp.tasks.load.importing import import_into
from nirapp.tasks.load.merging import merge_files
from nirapp.tasks.load.sheets import read_sheet
from nirapp.tasks.lots import dispute
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.lots.issuing import LotRequest, issue
from nirapp.tasks.lots.listing import lots_as_csv
from nirapp.tasks.lots.products import define_product
from nirapp.tasks.lots.release import close_lot, start_lot
from nirapp.tasks.maintain.monitor import add_sessions
from nirapp.tasks.oven.methods import METHODS
from nirapp.tasks.oven.weighing import WetDish, put_in
from nirapp.tasks.review.browse import Review
from nirapp.tasks.review.suggest import suggest

FRUIT, NEW, HARVEST = Path("fruit.h5"), Path("new.h5"), Path("harvest.h5")
MODEL, FOLDER, SHEET, LOT = Path("model.h5"), Path("files"), Path("acid.csv"), "sim-lot-01"
PRODUCT_LOT = "sim-lot-02"
HANDED_ON = {"Export ONNX": ".onnx", "Copy without samples": "-copy.h5"}
IMPORTS = {"CSV": Path("out.csv"), "xlsx": Path("out.xlsx"), "a file a point": FOLDER}
Timed = Iterator[tuple[str, Callable[[], object]]]

COMMANDS = {
    "Calibrate": "calibrate fruit.h5 --target moisture -o cli.h5",
    "Predict": "predict model.h5 new.h5",
    "Validate": "validate model.h5 new.h5",
    "Adjust, with 44 fruit": "adjust model.h5 harvest.h5 -o adjusted.h5",
    "Chart lab checks": "monitor model.h5 new.h5",
    "Suggest fruit": "suggest bare.h5",
    "Export CSV": "export fruit.h5 -o out.csv",
    "Export xlsx": "export fruit.h5 -o out.xlsx",
    "Import CSV": "import from-csv.h5 out.csv",
    "Import xlsx": "import from-xlsx.h5 out.xlsx",
    "Import a file a point": "import from-files.h5 files",
    "Import references": "import from-csv.h5 --references acid.csv",
    "Merge two sessions": "merge fruit.h5 new.h5 -o merged.h5",
    "Weigh for the oven": "oven new.h5 --sample sim-002 --dish 2 --empty 20 --wet 30",
    "Certificate": f"lot model.h5 new.h5 --lot {LOT} --max 40 --certificate lot.pdf",
    "Dispute file": f"lot model.h5 new.h5 --lot {LOT} --max 40 --dispute lot.zip",
    "Verify it": "info lot.zip",
    "Export ONNX": "export model.h5 -o cli.onnx",
    "Copy without samples": "export model.h5 -o cli-copy.h5",
    "List the lots": "lots",
    "Close a lot": f"close {PRODUCT_LOT}",
    "Back up": "backup cli-lab.zip",
}


def write_inputs(count: int) -> None:
    for path, fruit, seed in ((FRUIT, count, 101), (NEW, count, 102), (HARVEST, 44, 103)):
        simulate(path, fruit, seed)
    rows = nirapp.read(FRUIT)
    FOLDER.mkdir()
    for number, (sample, spectrum) in enumerate(zip(rows.samples, rows.values, strict=True)):
        lines = "".join(
            f"{nm:.3f}\t{100 * r:.2f}\n" for nm, r in zip(rows.axis, spectrum, strict=True)
        )
        header = "Integration Time (sec): 1.8E-2\n>>>>>Begin Spectral Data<<<<<\n"
        (FOLDER / f"{sample}_{number % 3 + 1}.txt").write_text(header + lines)
    _import(FOLDER, Path("bare.h5"))
    save(Output({"sample": list(rows.samples[::3]), "acid": ["6"] * count}), SHEET)


def _export(path: Path) -> None:
    save(exported(FRUIT, ReadOptions(), (), None), path)


def _import(path: Path, session: Path) -> None:
    import_into(Lab(), Actor.named(), session, nirapp.read(path), None)


def open_a_lot(lab: Lab) -> None:
    who, model = Actor.named(), nirapp.Calibration.load(MODEL)
    register_sessions(lab, [FRUIT, NEW])
    product = define_product(lab, who, "A", [model], {"moisture": Limits(high=40)})
    start_lot(lab, who, PRODUCT_LOT, product, is_same_lot=True)


def through_the_library() -> Timed:
    lab, who = Lab(Path("library")), Actor.named()
    yield "Calibrate", lambda: nirapp.calibrate(FRUIT, "moisture").save(MODEL)
    model = nirapp.Calibration.load(MODEL)
    yield "Its report", lambda: calibration_document(model, MODEL).pdf_bytes()
    yield "Predict", lambda: nirapp.predict(MODEL, NEW)
    yield "Validate", lambda: nirapp.validate(model, NEW)
    yield "Adjust, with 44 fruit", lambda: nirapp.adjust(model, HARVEST)
    yield "Chart lab checks", lambda: add_sessions(lab, who, model, [NEW])
    yield "Suggest fruit", lambda: suggest(lab, Review(lab.read(Path("bare.h5")), None), 20)
    for kind in ("CSV", "xlsx"):
        yield f"Export {kind}", partial(_export, IMPORTS[kind])
    for kind, path in IMPORTS.items():
        yield f"Import {kind}", partial(_import, path, Path(f"{path.name}.h5"))
    imported = Path("out.csv.h5")
    yield (
        "Import references",
        lambda: import_into(lab, who, imported, None, read_sheet(SHEET, ReadOptions())),
    )
    yield "Merge two sessions", lambda: merge_files(lab, who, [FRUIT, NEW], Path("both.h5"))
    dish = WetDish("1", ["sim-001"], 20, 30, METHODS["105c"])
    yield "Weigh for the oven", lambda: put_in(lab, who, NEW, dish)
    certify = partial(
        issue, lab, who, LotRequest(NEW, LOT, model, Limits(high=40)), certificate_pdf
    )
    yield "Certificate", lambda: certify(pdf=Path("library.pdf"))
    yield "Dispute file", lambda: certify(dispute=Path("library.zip"))
    yield "Verify it", lambda: dispute.verify(Path("library.zip"))
    for feature, ending in HANDED_ON.items():
        yield feature, partial(hand_on, model, Path(f"library{ending}"))
    open_a_lot(lab)
    yield "List the lots", lambda: lots_as_csv(lab, LotFilter())
    yield "Close a lot", lambda: close_lot(lab, who, PRODUCT_LOT, lambda: certificate_pdf)
    yield "Back up", lambda: back_up(lab, who, Path("library-lab.zip"))


@contextlib.contextmanager
def saving_as(name: str) -> Iterator[None]:
    Path(name).unlink(missing_ok=True)
    with mock.patch.object(QFileDialog, "getSaveFileName", return_value=(name, "")):
        yield


def through_the_window(window: MainWindow) -> Timed:
    def calibrate_by_next() -> None:
        wizard.data.add([FRUIT])
        while wizard.step is not wizard.save:
            settle(window)
            wizard.forward()

    def confirming(start: Callable[[], object]) -> None:
        start()
        settle(window)
        review.findChildren(Preview)[-1].accept()

    wizard = window.show_page("calibrate")
    yield "Calibrate", calibrate_by_next
    wizard.save.use.setChecked(False)
    with saving_as("wizard.h5"):
        yield "Its report", wizard.forward
    review = window.show_page("review")
    yield "Open a session", lambda: review.open([NEW])
    yield "Predict", lambda: review.apply(MODEL)
    yield "Filter", lambda: review.filter.setText("moisture>26")
    review.filter.clear()
    box = review.views.pretreatment
    box.setCurrentText("snv")
    yield "PCA after SNV", lambda: box.activated.emit(box.currentIndex())
    for kind in ("CSV", "xlsx"):
        with saving_as(f"window.{kind.lower()}"):
            yield f"Export {kind}", lambda: review.export(spectra=True)
    for kind, path in IMPORTS.items():
        yield f"Import {kind}", partial(confirming, partial(review.open, [path]))
    yield "Suggest fruit", review.suggest
    yield "Import references", partial(confirming, partial(review.import_sheet, SHEET))
    yield "Merge two sessions", lambda: review.open([FRUIT, NEW])
    maintain = window.show_page("maintain")
    maintain.add(MODEL)
    yield "Validate", lambda: maintain.validate.choose([NEW])
    yield "Adjust, with 44 fruit", lambda: maintain.adjust.choose([HARVEST])
    with mock.patch.object(QFileDialog, "getOpenFileNames", return_value=([str(NEW)], "")):
        yield "Chart lab checks", maintain.monitor.add_sessions
    bench = window.show_page("bench")
    bench.details.lot.setText(LOT)
    bench.details.confirm()
    bench.use_calibration(MODEL)
    yield "Continue a session", lambda: bench.open_session(NEW)
    yield "Weigh for the oven", bench.send_to_oven
    for feature, name in (("Certificate", "window.pdf"), ("Dispute file", "window.zip")):
        with saving_as(name):
            yield feature, partial(bench.issue_certificate, dispute=name.endswith("zip"))
    yield "Verify it", lambda: window.open_path(Path("window.zip"))
    for feature, ending in HANDED_ON.items():
        with saving_as(f"window{ending}"):
            yield feature, maintain._export
    open_a_lot(window.workspace.lab)
    yield "List the lots", partial(window.show_page, "lots")
    lots = window.show_page("lots")
    lots.search.setText(PRODUCT_LOT)
    lots.refresh()
    settle(window)
    lots.table.selectRow(0)
    settle(window)
    yield "Close a lot", lots.close_lot
    with saving_as("window-lab.zip"):
        yield "Back up", window.office.back_up


def _settled(window: MainWindow, work: Callable[[], object]) -> None:
    work()
    settle(window)


def main(counts: list[int]) -> None:
    compile_sources()
    table: dict[str, dict[Any, float]] = defaultdict(dict)
    for count in counts:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            os.environ["NIRAPP_HOME"] = folder
            write_inputs(count)
            for feature, work in through_the_library():
                table[feature]["library", count] = seconds(work, 1)
            for feature, words in COMMANDS.items():
                if words == "lots":
                    open_a_lot(Lab())
                # Their verdict may be status 1.
                may_fail = words.startswith(("validate", "monitor", "lot ", "close"))
                table[feature]["command", count] = run_nirapp(*words.split(), may_fail=may_fail)[0]
            window = open_window(Path(folder) / "window")
            for feature, work in through_the_window(window):
                table[feature]["window", count] = seconds(partial(_settled, window, work), 1)
            window.shut_down()
            window.hide()
    faces = ("library", "command", "window")
    print("| Feature | Library | Command | Window |\n|---|---|---|---|")
    for feature, times in table.items():
        cells = (
            " / ".join(f"{times[face, n]:.2f}" for n in counts if (face, n) in times)
            for face in faces
        )
        print(f"| {feature} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [150, 5000])
