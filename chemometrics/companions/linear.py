"""Multiple linear regression."""

import numpy as np

from chemometrics.arrays import Floats
from chemometrics.base import Regressor, spread
from chemometrics.companions.periods import PERIOD
from chemometrics.inference.models import Linear
from chemometrics.plots import Listing
from chemometrics.progress import Progress
from chemometrics.translatable import N_


def least_squares(X: Floats, y: Floats) -> Linear:
    mean, sd = X.mean(axis=0), spread(X)
    coefficients = np.linalg.lstsq((X - mean) / sd, y - y.mean())[0] / sd
    return Linear(coefficients, float(y.mean() - mean @ coefficients))


class OLSRegressor(Regressor):
    """Multiple linear regression by least squares, on X of shape (n_samples, n_variables).

    For up to 40 variables, `plots_` holds the equation and each one's share of the absolute
    standardised slopes.
    """

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Linear:
        model = least_squares(X, y)
        sizes = abs(model.coefficients) * X.std(axis=0)
        shares = sizes / (sizes.sum() or 1)
        terms = "".join(
            f" {'−' if b < 0 else '+'} {abs(b):.5g} {n}"
            for b, n in zip(model.coefficients, self.names_, strict=True)
        )
        is_weather = np.array([bool(PERIOD.fullmatch(name)) for name in self.names_])
        rows = [(name, f"{share:.1%}") for name, share in zip(self.names_, shares, strict=True)]
        if is_weather.any() and not is_weather.all():
            rows += [
                (N_("All weather"), f"{shares[is_weather].sum():.1%}"),
                (N_("All others"), f"{shares[~is_weather].sum():.1%}"),
            ]
        if X.shape[1] <= 40:
            self.plots_.append(
                Listing.of(
                    N_("Linear regression"),
                    (N_("Equation"),),
                    [[f"y = {model.intercept:.6g}{terms}"]],
                )
            )
            self.plots_.append(
                Listing.of(N_("Relative contributions"), (N_("Variable"), N_("Share")), rows)
            )
        return model
