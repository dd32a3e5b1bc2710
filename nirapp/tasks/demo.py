"""A workspace of its own with the mock spectrometer and a calibration from simulated fruit."""

import nirapp
from chemometrics.progress import Progress
from nirapp.home import default_home
from nirapp.records.files import make_folder
from nirapp.records.request import CalibrationRequest
from nirapp.tasks.bench.devices import MOCK
from nirapp.tasks.versions import save_calibration
from nirapp.tasks.workspace import Preferences, Workspace


def demo_workspace(progress: Progress) -> Workspace:
    """The calibration is built on the first run and kept. Each run starts a new session."""
    home = default_home() / f"demo-{nirapp.__version__}"
    make_folder(home)
    workspace = Workspace(home, home)
    fruit = home / "simulated-fruit.h5"
    calibration = home / "simulated-moisture.h5"
    if not (fruit.exists() and calibration.exists()):
        from nirapp.tasks.bench.simulate import simulate
        from nirapp.tasks.calibrate import calibrate

        if not fruit.exists():
            simulate(fruit, 220, seed=0)
        request = CalibrationRequest((str(fruit),), "moisture", name="Simulated jujube moisture")
        built, _ = calibrate(request, progress)
        save_calibration(workspace.lab, workspace.who, built, calibration)
    workspace.preferences = Preferences(
        device=MOCK,
        calibration=str(calibration),
        recent=(str(fruit), str(calibration)),
        theme=workspace.preferences.theme,
        language=workspace.preferences.language,
    )
    return workspace
