"""A lab of its own, with the mock spectrometer and a product calibrated on simulated fruit."""

import nirapp
from chemometrics.progress import Progress, part
from nirapp.home import default_home
from nirapp.records.files import make_folder
from nirapp.records.labels import name_key
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.bench.devices import MOCK
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.lots.products import define_product, product_named
from nirapp.tasks.lots.release import start_lot, unused_name
from nirapp.tasks.versions import save_calibration
from nirapp.tasks.workspace import Preferences, Workspace

PRODUCT, SUPPLIER = "Simulated grade A", "Simulated orchard"
LIMITS = {"moisture": Limits(high=30), "sugar": Limits(low=50)}
FRUIT = 10


def _define_product(workspace: Workspace, progress: Progress) -> None:
    from nirapp.tasks.bench.simulate import simulate
    from nirapp.tasks.calibrate import calibrate

    if not (fruit := workspace.home / "simulated-fruit.h5").exists():
        simulate(fruit, 220, seed=0)
    requests = (
        CalibrationRequest((str(fruit),), "moisture", name="Simulated jujube moisture"),
        CalibrationRequest((str(fruit),), "sugar", "snv+pls", name="Simulated jujube sugar"),
    )
    calibrations = []
    for request, share in zip(requests, ((0, 0.9), (0.9, 1)), strict=True):
        calibrations.append(calibrate(request, part(progress, *share))[0])
        path = workspace.home / f"simulated-{request.target}.h5"
        save_calibration(workspace.lab, workspace.who, calibrations[-1], path)
    define_product(workspace.lab, workspace.who, PRODUCT, calibrations, LIMITS, fruit=FRUIT)


def demo_workspace(progress: Progress) -> Workspace:
    """The product is built on the first run and kept. Each run starts a new session and lot."""
    home = default_home() / f"demo-lab-{nirapp.__version__}"
    make_folder(home)
    workspace = Workspace(home, home)
    lab = workspace.lab
    if name_key(PRODUCT) not in lab.register.products():
        _define_product(workspace, progress)
    lot, _ = start_lot(
        lab, workspace.who, unused_name(lab, ""), product_named(lab, PRODUCT), SUPPLIER
    )
    workspace.preferences = Preferences(
        device=MOCK,
        product=PRODUCT,
        lot=lot.name,
        supplier=SUPPLIER,
        recent=tuple(str(home / f"simulated-{name}.h5") for name in ("fruit", "moisture")),
        theme=workspace.preferences.theme,
        language=workspace.preferences.language,
    )
    return workspace
