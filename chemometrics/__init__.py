"""Arrays in, arrays out: scikit-learn estimators for spectra.

Names load on first use, so that `chemometrics.inference` costs no more than numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chemometrics.companions.choosing import BestOf as BestOf
    from chemometrics.companions.clusters import VariableClusters as VariableClusters
    from chemometrics.companions.influence import Belsley as Belsley
    from chemometrics.companions.lasso import LassoScreen as LassoScreen
    from chemometrics.companions.linear import OLSRegressor as OLSRegressor
    from chemometrics.companions.networks import BPRegressor as BPRegressor
    from chemometrics.companions.networks import GABPRegressor as GABPRegressor
    from chemometrics.companions.networks import NetworkSearch as NetworkSearch
    from chemometrics.companions.periods import Periods as Periods
    from chemometrics.pretreatment import EMSC as EMSC
    from chemometrics.pretreatment import MSC as MSC
    from chemometrics.pretreatment import SNV as SNV
    from chemometrics.pretreatment import Crop as Crop
    from chemometrics.pretreatment import Detrend as Detrend
    from chemometrics.pretreatment import SavitzkyGolay as SavitzkyGolay
    from chemometrics.pretreatment import VectorNormaliser as VectorNormaliser
    from chemometrics.recipes import make_recipe as make_recipe
    from chemometrics.regression.auto import AutoRegressor as AutoRegressor
    from chemometrics.regression.elm import ELMRegressor as ELMRegressor
    from chemometrics.regression.ga_elm import GAELMRegressor as GAELMRegressor
    from chemometrics.regression.pls import PLSRegressor as PLSRegressor
    from chemometrics.regression.svm import SVMRegressor as SVMRegressor
    from chemometrics.selection.cars import CARS as CARS
    from chemometrics.selection.ga_pls import GAPLS as GAPLS
    from chemometrics.selection.intervals import SiPLS as SiPLS
    from chemometrics.selection.spa import SPA as SPA
    from chemometrics.splitting import SPXY as SPXY
    from chemometrics.splitting import KennardStone as KennardStone

_HOMES = {
    "SNV": "pretreatment",
    "Crop": "pretreatment",
    "MSC": "pretreatment",
    "EMSC": "pretreatment",
    "VectorNormaliser": "pretreatment",
    "SavitzkyGolay": "pretreatment",
    "Detrend": "pretreatment",
    "KennardStone": "splitting",
    "SPXY": "splitting",
    "SPA": "selection.spa",
    "SiPLS": "selection.intervals",
    "GAPLS": "selection.ga_pls",
    "CARS": "selection.cars",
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


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
