"""Near-infrared spectroscopy at the bench.

    fruit = nirapp.read("fruit.h5")
    model = nirapp.calibrate(fruit, "moisture")
    nirapp.predict(model, "today.h5").to_frame()

Each name loads on first use, so that importing the package costs nothing.
"""

from importlib import import_module

__version__ = "0.2.0"

TYPE_CHECKING = False  # type checkers take it as true; importing `typing` would slow `--help`
if TYPE_CHECKING:
    from nirapp.library import adjust, calibrate, predict, read, validate
    from nirapp.messages import InputError
    from nirapp.records.calibration import Calibration
    from nirapp.records.dataset import Dataset

__all__ = [
    "Calibration",
    "Dataset",
    "InputError",
    "adjust",
    "calibrate",
    "predict",
    "read",
    "validate",
]
_CLASSES = {
    "Calibration": "nirapp.records.calibration",
    "Dataset": "nirapp.records.dataset",
    "InputError": "nirapp.messages",
}

if not TYPE_CHECKING:  # or a misspelt name would pass them

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'nirapp' has no attribute {name!r}")
        return getattr(import_module(_CLASSES.get(name, "nirapp.library")), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
