"""Belsley's diagnostics of the rows that sway a linear regression."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import OneToOneFeatureMixin

from chemometrics.arrays import Floats, Mask
from chemometrics.base import Pretreatment, spread
from chemometrics.inference.transforms import Steps
from chemometrics.plots import ROW, Listing, Plot, Series
from chemometrics.progress import Progress
from chemometrics.translatable import N_


@dataclass(frozen=True)
class Influence:
    leverage: Floats
    studentised: Floats
    dffits: Floats
    dfbetas: Floats  # (n_samples, 1 + n_variables)

    @classmethod
    def of(cls, X: Floats, y: Floats) -> "Influence":
        design = np.c_[np.ones(len(y)), (X - X.mean(axis=0)) / spread(X)]
        inverse = np.linalg.pinv(design)
        leverage = np.minimum(np.einsum("ij,ji->i", design, inverse), 1 - 1e-12)
        residuals = y - design @ (inverse @ y)
        squares = np.maximum(residuals @ residuals - residuals**2 / (1 - leverage), 1e-300)
        studentised = residuals / np.sqrt(
            squares / max(len(y) - design.shape[1] - 1, 1) * (1 - leverage)
        )
        directions = inverse.T / np.maximum(np.linalg.norm(inverse, axis=1), 1e-300)
        dfbetas = directions * (studentised / np.sqrt(1 - leverage))[:, None]
        return cls(leverage, studentised, studentised * np.sqrt(leverage / (1 - leverage)), dfbetas)

    @property
    def flags(self) -> Mask:
        """Return (n_samples, 4): which of Belsley, Kuh and Welsch's cut-offs each row passes."""
        n, p = self.dfbetas.shape
        beyond = (
            self.leverage / (2 * p / n),
            self.studentised / 2,
            self.dffits / (2 * np.sqrt(p / n)),
            abs(self.dfbetas).max(axis=1) * np.sqrt(n) / 2,
        )
        return np.asarray(abs(np.column_stack(beyond)) > 1)


class Belsley(OneToOneFeatureMixin, Pretreatment):
    """List the rows that sway a linear regression of y on X (Belsley, Kuh and Welsch, 1980).

    A row is listed in `plots_` if it passes at least three of the four cut-offs. X, of shape
    (n_samples, n_variables), is passed on unchanged, and no row is dropped.
    """

    needs_target = True

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Steps:
        found = Influence.of(X, y)
        odd = found.flags.sum(axis=1) >= 3
        measures = np.c_[
            found.leverage, found.studentised, found.dffits, abs(found.dfbetas).max(axis=1)
        ]
        rows = [
            (str(row), *(f"{value:.3g}" for value in measures[row])) for row in np.flatnonzero(odd)
        ]
        self.plots_.append(
            Listing.of(
                N_("Influential rows"),
                (ROW, N_("Leverage"), N_("Studentised residual"), "DFFITS", "DFBETAS"),
                rows,
            )
        )
        series = tuple(
            Series("points", found.leverage[kind], found.studentised[kind], name)
            for name, kind in ((N_("Ordinary"), ~odd), (N_("Influential"), odd))
        )
        self.plots_.append(
            Plot(N_("Influence"), N_("Leverage"), N_("Studentised residual"), series)
        )
        return Steps(())
