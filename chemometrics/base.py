"""What all steps share: they fit plain arrays, then leave applying them to `inference`."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from chemometrics.arrays import Floats, Indices, Mask
from chemometrics.errors import DataError
from chemometrics.inference.models import Model
from chemometrics.inference.transforms import Columns, Transform
from chemometrics.parallel import one_blas_thread
from chemometrics.plots import CHOSEN, WAVELENGTH, Diagnostic, Plot, Series, with_chosen
from chemometrics.progress import Progress, silent
from chemometrics.splitting import assign_folds
from chemometrics.translatable import N_

MIN_SAMPLES = 3
MIN_OUTSIDE_A_LOT = 10
MAX_LOTS = 30  # the cost of fitting grows with the cube of their number


def require_count(name: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise DataError(
            "bad_count",
            "{name} must be a whole number from {low} to {high}, not {value}.",
            name=name,
            low=low,
            high=high,
            value=value,
        )


def require_choice(name: str, value: object, choices: Any) -> None:
    if value not in choices:
        raise DataError(
            "bad_choice",
            "{name} must be one of {choices}, not {value}.",
            name=name,
            choices=", ".join(map(str, choices)),
            value=value,
        )


def spread(X: Floats) -> Floats:
    """Return each column's SD, or infinity for a constant one so that scaling zeroes it."""
    sd = X.std(axis=0)
    return np.asarray(np.where(sd > 1e-12 * abs(X).max(axis=0), sd, np.inf))


def generator(random_state: int | np.random.RandomState | None) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31))


def finite_inverse(ranges: Floats) -> Floats:
    return np.asarray(1 / np.where(ranges > 0, ranges, np.inf))


def error_by_count(errors: Floats, counts: ArrayLike) -> Plot:
    places, best = np.asarray(counts, dtype=float), int(errors.argmin())
    return Plot(
        N_("Error against wavelength count"),
        N_("Number of wavelengths"),
        N_("RMSECV (used to choose)"),
        with_chosen(places, errors, best),
        f"n = {places[best]:g}, RMSECV {errors[best]:.4g}",
    )


def _wavelength_headings(X: ArrayLike) -> Floats | None:
    """Return a DataFrame's headings as numbers, unless they are words or count from 0."""
    try:
        headings = np.array(getattr(X, "columns", ()), dtype=float)
    except (TypeError, ValueError):
        return None
    return None if np.array_equal(headings, np.arange(headings.size)) else headings


def usable_lots(labels: ArrayLike, count: int) -> Indices | None:
    """Number the lots, pooled if there are many. None if the largest leaves too few to fit to."""
    if np.shape(labels) != (count,):
        raise DataError("lots_length", "There must be one lot for each sample.")
    lots = np.unique(np.asarray(labels), return_inverse=True)[1]
    if count - np.bincount(lots).max() < MIN_OUTSIDE_A_LOT:
        return None
    return lots if lots.max() < MAX_LOTS else assign_folds(lots, seed=0, count=MAX_LOTS)


class Step(BaseEstimator):
    """After `fit`, `axis_` is the wavelength of each input and `plots_` shows what was done."""

    needs_target = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required |= self.needs_target
        return tags

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        axis: ArrayLike | None = None,
        progress: Progress = silent,
        names: Sequence[str] | None = None,
        lots: ArrayLike | None = None,
        views: ArrayLike | None = None,
    ) -> Self:
        """Fit the step, and return it.

        Parameters
        ----------
        X : array or DataFrame of shape (n_samples, n_wavelengths)
            One spectrum a row, with no missing value.
        y : array of shape (n_samples,), optional
            The reference values. Selectors and models need them, and three samples or more.
        axis : array of shape (n_wavelengths,), optional
            Each column's wavelength. By default a DataFrame's headings, if they are all numbers;
            otherwise the columns count from 0.
        progress : callable, optional
            Is given an `Event` now and then, and cancels the fit by raising.
        names : sequence of str, optional
            Each column's name. By default a DataFrame's headings, if they are not wavelengths.
        lots : array of shape (n_samples,), optional
            Each sample's lot. `auto`, PLS and the ELMs then fit for lots that they have not seen.
        views : array of shape (n_wavelengths,), optional
            Numbers the columns that are of one form of the spectrum, such as its slope. The ELMs
            give each form its own neurons.
        """
        if axis is None:
            axis = _wavelength_headings(X)
        self.has_axis_ = axis is not None
        if self.__sklearn_tags__().target_tags.required:
            spectra, target = validate_data(
                self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=MIN_SAMPLES
            )
        else:
            spectra, target = validate_data(self, X, dtype=np.float64), ()
        columns = np.arange(spectra.shape[1])
        self.axis_ = np.asarray(columns if axis is None else axis, dtype=float)
        if self.axis_.shape != columns.shape:
            raise DataError(
                "axis_length",
                "The axis has {axis} wavelengths, but the spectra have {columns}.",
                axis=self.axis_.size,
                columns=columns.size,
            )
        if not names and not self.has_axis_:
            names = list(getattr(self, "feature_names_in_", ()))
        self.names_ = list(names) if names else [f"[{place:g}]" for place in self.axis_]
        self.lots_ = None if lots is None else usable_lots(lots, len(spectra))
        self.views_ = np.zeros_like(columns) if views is None else np.asarray(views)
        self.plots_: list[Diagnostic] = []
        with one_blas_thread():
            # Memory order changes the order of sums, and so the last bits.
            self.fitted_ = self._fit(
                np.ascontiguousarray(spectra), np.asarray(target, dtype=float), progress
            )
        return self

    def _fit(self, X: Floats, y: Floats, progress: Progress) -> Transform | Model:
        raise NotImplementedError

    def _apply(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "fitted_")
        with one_blas_thread():
            return self.fitted_(validate_data(self, X, dtype=np.float64, order="C", reset=False))


class Pretreatment(TransformerMixin, Step):
    def transform(self, X: ArrayLike) -> Floats:
        """Return the treated spectra, one a row. X has the columns that `fit` was given."""
        treated = self._apply(X)
        undefined = np.flatnonzero(np.isnan(treated).any(axis=1))
        if undefined.size:
            raise DataError(
                "flat_spectrum",
                "Spectrum {row} is flat, so {step} is undefined for it.",
                row=int(undefined[0]) + 1,
                step=type(self).__name__,
            )
        return treated


class Selector(SelectorMixin, Step):
    """Keeps the columns in `selected_`."""

    needs_target = True

    def _keep(self, X: Floats, columns: Indices) -> Columns:
        self.selected_ = np.sort(columns)
        mean = X.mean(axis=0)
        chosen = Series("points", self.axis_[self.selected_], mean[self.selected_], N_("Chosen"))
        series = (Series("line", self.axis_, mean, N_("Mean spectrum")), chosen)
        self.plots_.append(Plot(CHOSEN, WAVELENGTH, N_("Pretreated signal"), series))
        return Columns(self.selected_)

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self, "fitted_")
        return np.isin(np.arange(self.n_features_in_), self.selected_)


class Regressor(RegressorMixin, Step):
    def predict(self, X: ArrayLike) -> Floats:
        """Return shape (n_samples,). X has the columns that `fit` was given."""
        return self._apply(X)


def unit_columns(X: Floats) -> Floats:
    """Columns of unit length, so that their products are correlations."""
    return np.asarray((X - X.mean(axis=0)) / (spread(X) * np.sqrt(len(X))))
