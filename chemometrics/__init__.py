"""Arrays in, arrays out: scikit-learn estimators for spectra.

Names load on first use, so that `chemometrics.inference` costs no more than numpy.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "SNV": "pretreatment",
    "Crop": "pretreatment",
    "MSC": "pretreatment",
    "VectorNormaliser": "pretreatment",
    "SavitzkyGolay": "pretreatment",
    "Detrend": "pretreatment",
    "KennardStone": "splitting",
    "SPXY": "splitting",
    "SPA": "selection.spa",
    "SiPLS": "selection.intervals",
    "GAPLS": "selection.ga_pls",
    "AutoRegressor": "regression.auto",
    "SVMRegressor": "regression.svm",
    "ELMRegressor": "regression.elm",
    "GAELMRegressor": "regression.ga_elm",
    "PLSRegressor": "regression.pls",
    "Belsley": "companions.influence",
    "OLSRegressor": "companions.linear",
    "BPRegressor": "companions.networks",
    "GABPRegressor": "companions.networks",
    "NetworkSearch": "companions.networks",
    "BestOf": "companions.choosing",
    "Periods": "companions.periods",
    "VariableClusters": "companions.clusters",
    "LassoScreen": "companions.lasso",
    "make_recipe": "recipes",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
