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
from chemometrics.steps import PARAMETERS, ParsedStep, Value, parse_recipe

PATIENCE = 5

Fitted = dict[str, tuple[Step, ArrayLike]]  # with its output, by the steps that lead to it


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
        known: Fitted | None = None,
    ) -> Self:
        """Fit each step in turn to X of shape (n_samples, n_wavelengths), and return self.

        Recipes that are fitted to the same data can share `known`, and so their first steps.
        """
        axis, names, views = self.axis, self.names, None
        known, so_far = {} if known is None else known, ""
        # Pretreatments take no time to speak of, and a model about twice a selector's.
        costs = np.array(
            [1.0 if isinstance(step, Selector) else 0.0 for _, step in self.steps[:-1]] + [2.0]
        )
        ends = np.r_[0, costs.cumsum() / costs.sum()]
        for number, (name, step) in enumerate(self.steps):
            so_far += f"{type(step).__name__}{step.get_params()}"
            if so_far not in known:
                report = part(progress, *ends[number : number + 2])
                step.fit(X, y, axis=axis, names=names, lots=lots, views=views, progress=report)
                known[so_far] = step, step.transform(X) if step is not self[-1] else X
            step, X = known[so_far]
            self.steps[number] = name, step
            progress(Event(name, ends[number + 1]))
            kept = getattr(step, "selected_", slice(None))
            axis, names = step.axis_[kept], np.array(step.names_)[kept].tolist()
            views = getattr(step, "views_out_", None)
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


def _in_context(steps: Sequence[ParsedStep], number: int) -> ParsedStep:
    """Return a step with the defaults that depend on its neighbours and its other options."""
    step, defaults = steps[number], dict[str, Value]()
    if step.name == "spa" and any(one.kind.role == "selector" for one in steps[:number]):
        # Its columns are no longer neighbours, and a pool would keep them all.
        defaults = {"smooth": 0, "pool": 0}
    elif step.name == "spa" and not step.options:
        after = steps[number + 1]
        is_for_views = after.name in ("elm", "ga-elm") and not after.options.get("published")
        defaults = {"derivatives": is_for_views}
    elif step.name == "ga-elm" and not (
        step.options.get("published") or "generations" in step.options
    ):
        defaults = {"patience": PATIENCE}
    return ParsedStep(step.name, defaults | step.options)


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
    parsed = parse_recipe(recipe)
    for number, step in enumerate(parsed):
        if step.name == "crop" and axis is None:
            raise DataError("crop_needs_axis", "The crop step needs the wavelength axis.")
        name = f"{step.name}-{number + 1}" if step.name in steps else step.name
        steps[name] = _estimator(_in_context(parsed, number), random_state)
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
