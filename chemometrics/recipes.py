"""From a recipe string to a scikit-learn pipeline."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline

import chemometrics
from chemometrics.arrays import Floats, Indices
from chemometrics.base import Selector, Step
from chemometrics.errors import DataError
from chemometrics.inference.models import Chain
from chemometrics.plots import Diagnostic
from chemometrics.pretreatment import Crop
from chemometrics.progress import Event, Progress, part, silent
from chemometrics.steps import PARAMETERS, ParsedStep, parse_recipe


class Recipe(Pipeline):
    """A pipeline that hands each step the axis that survives to it, and a share of the progress."""

    def __init__(
        self,
        steps: list[tuple[str, Step]],
        *,
        axis: ArrayLike | None = None,
        names: Sequence[str] | None = None,
        memory: Any = None,
        verbose: bool = False,
    ) -> None:
        super().__init__(steps, memory=memory, verbose=verbose)
        self.axis = axis
        self.names = names

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        progress: Progress = silent,
        lots: ArrayLike | None = None,
    ) -> Self:
        """Fit each step in turn to X of shape (n_samples, n_wavelengths), and return self."""
        axis, names = self.axis, self.names
        # Pretreatments take no time to speak of, and a model about twice a selector's.
        costs = np.array(
            [1.0 if isinstance(step, Selector) else 0.0 for _, step in self.steps[:-1]] + [2.0]
        )
        ends = costs.cumsum() / costs.sum()
        for (name, step), cost, end in zip(self.steps, costs / costs.sum(), ends, strict=True):
            step.fit(
                X, y, axis=axis, names=names, lots=lots, progress=part(progress, end - cost, end)
            )
            progress(Event(name, end))
            if step is not self[-1]:
                kept = getattr(step, "selected_", slice(None))
                X = step.transform(X)
                axis = step.axis_[kept]
                names = np.array(step.names_)[kept].tolist()
                if hasattr(step, "names_out_"):  # it made new variables
                    axis, names = None, step.names_out_
        return self

    def chain(self) -> Chain:
        """Return the fitted recipe as plain arrays."""
        return Chain(tuple(step.fitted_ for _, step in self.steps[:-1]), self[-1].fitted_)

    def cropped(self) -> Indices:
        """Return the columns that the recipe looks at, which is all but for a leading crop."""
        columns = np.arange(self.n_features_in_)
        for _, step in takewhile(lambda named: isinstance(named[1], Crop), self.steps):
            columns = columns[step.selected_]
        return columns

    def plots(self) -> list[Diagnostic]:
        return [plot for _, step in self.steps for plot in step.plots_]


def _estimator(step: ParsedStep, random_state: int | None) -> Step:
    options = {PARAMETERS.get(name, name): value for name, value in step.options.items()}
    estimator: Step = getattr(chemometrics, step.kind.estimator)(**step.kind.preset | options)
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=random_state)
    return estimator


def make_recipe(
    recipe: str,
    random_state: int | None = 0,
    axis: ArrayLike | None = None,
    names: Sequence[str] | None = None,
) -> Recipe:
    """Return an unfitted pipeline for a recipe such as "snv+spa+ga-elm".

    Parameters
    ----------
    recipe : str
        Steps joined by `+`, ending in a model. It is parsed, never evaluated.
    random_state : int or None, default 0
        The seed of every step that draws random numbers.
    axis : array of shape (n_wavelengths,), optional
        Each column's wavelength in nm. `crop` needs it.
    names : sequence of str, optional
        The names of columns that are not wavelengths.

    Raises
    ------
    DataError
        If a step or option is unknown, or the last step is not the only model.
    """
    steps: dict[str, Step] = {}
    for number, step in enumerate(parse_recipe(recipe), start=1):
        if step.name == "crop" and axis is None:
            raise DataError("crop_needs_axis", "The crop step needs the wavelength axis.")
        if step.name == "spa" and any(isinstance(earlier, Selector) for earlier in steps.values()):
            # Its columns are no longer neighbours, and a pool would keep them all.
            step = ParsedStep("spa", {"smooth": 0, "pool": 0} | step.options)
        name = f"{step.name}-{number}" if step.name in steps else step.name
        steps[name] = _estimator(step, random_state)
    return Recipe(list(steps.items()), axis=axis, names=names)


def pretreated(recipe: str, spectra: Floats, axis: Floats) -> tuple[Floats, Floats]:
    """Return the spectra and their axis after the spectral pretreatments that lead the recipe."""
    steps = zip(parse_recipe(recipe), make_recipe(recipe, axis=axis).steps, strict=True)
    for parsed, (_, step) in steps:
        if parsed.kind.role != "pretreatment" or not parsed.kind.for_spectra:
            break
        spectra = step.fit(spectra, axis=axis).transform(spectra)
        if isinstance(step, Crop):
            axis = axis[step.selected_]
    return spectra, axis
