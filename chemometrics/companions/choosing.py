"""Models that compare others on inner folds and keep the best."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import Regressor
from chemometrics.inference.models import Model
from chemometrics.plots import Listing, starred
from chemometrics.progress import Progress, part
from chemometrics.recipes import make_recipe
from chemometrics.regression.pls import interleaved_folds
from chemometrics.translatable import N_
from chemometrics.validation.figures import r_squared, rmse

FOLDS = 3
SWEPT_SIZES = range(10, 101, 10)


class BestOf(Regressor):
    """Compare several models on three inner folds, and keep the best.

    Parameters
    ----------
    of : str, default "ols/bp"
        Recipe steps that are models, joined by `/`. `elm` stands for 10, 20 … 100 neurons.
    random_state : int or None, default None
        The seed. The same seed and data give the same fit.

    Attributes
    ----------
    best_ : str
        The recipe that won.
    """

    def __init__(self, of: str = "ols/bp", random_state: int | None = None) -> None:
        self.of = of
        self.random_state = random_state

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Model:
        recipes = [
            one
            for name in self.of.split("/")
            for one in ([f"elm(hidden={n})" for n in SWEPT_SIZES] if name == "elm" else [name])
        ]
        folds = interleaved_folds(y, FOLDS)
        predicted = np.empty((len(recipes), len(y)))
        for number, recipe in enumerate(recipes):
            for fold in range(FOLDS):
                done = (number * FOLDS + fold) / (len(recipes) * FOLDS)
                model = make_recipe(recipe, self.random_state).fit(
                    X[folds != fold], y[folds != fold], progress=part(progress, done, done)
                )
                predicted[number, folds == fold] = model.predict(X[folds == fold])
        errors = [rmse(one, y) for one in predicted]
        self.best_ = recipes[int(np.argmin(errors))]
        rows = [
            (
                starred(recipe, recipe == self.best_),
                f"{error:.4g}",
                f"{r_squared(values, y) or 0:.3f}",
            )
            for recipe, error, values in zip(recipes, errors, predicted, strict=True)
        ]
        self.plots_.append(
            Listing.of(
                N_("Models compared"), (N_("Model"), N_("RMSECV (used to choose)"), "R²"), rows
            )
        )
        # Linear regression explains the others, so it is shown even when it loses.
        wanted = dict.fromkeys([*(r for r in recipes if r == "ols"), self.best_])
        fits = {r: make_recipe(r, self.random_state, names=self.names_).fit(X, y) for r in wanted}
        self.plots_ += [plot for fit in fits.values() for plot in fit.plots()]
        return fits[self.best_].chain()
