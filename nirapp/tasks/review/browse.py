"""A session as it is reviewed: one row a fruit, excluded ones too. Nothing here writes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemometrics.arrays import Floats, Indices, Mask, Texts, group_means
from chemometrics.inference.predictor import farthest
from chemometrics.inference.transforms import apply_all
from chemometrics.progress import Event, Progress, silent
from nirapp.messages import Message, short_list
from nirapp.records.calibration import Calibration
from nirapp.records.columns import target_names
from nirapp.records.dataset import Dataset
from nirapp.records.quantities import CONVERTIBLE, Quantity
from nirapp.records.rows import Fruit, Point, Result
from nirapp.records.session import Session
from nirapp.records.session_dataset import (
    common_quantity,
    fruit_dataset,
    point_spectra,
    session_dataset,
)
from nirapp.records.targets import Target
from nirapp.tasks.actor import Actor
from nirapp.tasks.calibrate.noisy_ends import without_noisy_ends
from nirapp.tasks.lab import Lab
from nirapp.tasks.load.importing import as_session
from nirapp.tasks.load.merging import merge, read_all
from nirapp.tasks.predict import predict
from nirapp.tasks.review.tile_history import TileHistory, tile_history
from nirapp.tasks.versions import as_stated

MIN_SPECTRA, FITTED_SAMPLES = 6, 2000
MAX_BLANK_SHARE = 0.02  # of the spectra, at a wavelength that is used
BLOCK_FRUIT = 10_000
MAX_DISTANCE = 1e6


@dataclass(frozen=True)
class Results:
    """One entry a fruit: NaN and blanks where it has no result."""

    predicted: Floats
    verdicts: Texts
    reasons: Texts
    target: Target


@dataclass(frozen=True)
class Applied:
    calibration: Calibration
    results: Results
    notes: tuple[Message, ...]


@dataclass(frozen=True)
class Review:
    session: Session
    path: Path | None  # None while it is not one saved session

    @cached_property
    def facts(self) -> Dataset:
        """The fruit's columns, without their spectra."""
        return fruit_dataset(self.session)

    @cached_property
    def included(self) -> Mask:
        return np.asarray(self.session[Fruit]["excluded"] == "")

    @cached_property
    def target_names(self) -> dict[Target, str]:
        return target_names(self.facts)

    def _placed(self, ids: Texts, target: Target, predicted: Floats, *words: Texts) -> Results:
        """Put results in the order of the fruit. Of several for one fruit, the first holds."""
        rows, firsts = np.unique(self.session[Fruit].positions(ids), return_index=True)
        values = np.full(len(self.facts), np.nan)
        codes = np.full((2, len(self.facts)), "", dtype=object)
        values[rows], codes[:, rows] = predicted[firsts], np.array(words)[:, firsts]
        return Results(values, codes[0], codes[1], target)

    @cached_property
    def at_the_bench(self) -> dict[str, Results]:
        """What each fruit got at the bench, by property."""
        stored, found = self.session[Result], {}
        for name, unit in dict.fromkeys(zip(stored["property"], stored["unit"], strict=True)):
            own = stored.where(property=name, unit=unit)
            columns = (own[column] for column in ("predicted", "verdict", "reason"))
            found[f"{name} {unit}" if name in found else name] = self._placed(
                own["fruit"], Target(name, unit), *columns
            )
        return found

    @cached_property
    def whites(self) -> TileHistory | None:
        return tile_history(self.session, self._owners)

    @cached_property
    def _owners(self) -> Indices:
        return self.session[Fruit].positions(self.session[Point]["fruit"])

    @cached_property
    def quantity(self) -> Quantity:
        return common_quantity(self.session[Point])

    @property
    def quantities(self) -> list[Quantity]:
        """Those that its spectra can be shown in, its own first."""
        kinds = [self.quantity]
        if self.quantity in CONVERTIBLE:
            kinds += CONVERTIBLE
        if set(self.session[Point]["quantity"]) == {Quantity.COUNTS}:
            kinds.append(Quantity.COUNTS)
        return list(dict.fromkeys(kinds))

    def spectra(self, rows: Indices, quantity: Quantity | None = None) -> Dataset:
        """Return these fruit, which are in rising order, each as the mean of its points."""
        points, quantity = self.session[Point], quantity or self.quantity
        wanted = np.isin(self._owners, rows) & (points["excluded"] == "")
        points = points.take(wanted)
        values = np.full((len(rows), self.session.axis.size), np.nan)
        each, given = point_spectra(
            self.session,
            points,
            points["boxcar"],
            Quantity.COUNTS if quantity == Quantity.COUNTS else self.quantity,
        )
        present, groups = np.unique(self._owners[wanted], return_inverse=True)
        if present.size:
            values[np.searchsorted(rows, present)] = group_means(each, groups)
        labels, unit = self.facts.samples[rows], self.session.axis_unit
        return Dataset(labels, values, self.session.axis, quantity=given, axis_unit=unit).converted(
            quantity
        )

    def points_of(self, row: int) -> list[Point]:
        return list(self.session[Point].take(np.flatnonzero(self._owners == row)))

    def modelled(self, rows: Indices) -> Dataset:
        return self.spectra(rows, Quantity.ABSORBANCE if self.quantity in CONVERTIBLE else None)

    def quiet_range(self, rows: Indices) -> slice:
        """Return the pixels that a calibration on these fruit would use."""
        if self.quantity not in CONVERTIBLE:
            return slice(None)
        return without_noisy_ends(self.spectra(rows))

    def pretreatment(
        self, recipe: str, quantity: Quantity, within: slice = slice(None)
    ) -> Callable[[Dataset], Dataset]:
        """Return the steps, fitted to the wavelengths at which most of these spectra exist."""
        chosen = self.spectra(self.fitted_rows, quantity)
        kept = np.zeros(chosen.axis.size, dtype=bool)
        kept[within] = np.isnan(chosen.values[:, within]).mean(axis=0) < MAX_BLANK_SHARE
        steps = []
        if recipe:
            from chemometrics import make_recipe

            typical = np.nanmean(chosen.values[:, kept], axis=0, keepdims=True)
            for _, step in make_recipe(f"{recipe}+pls").steps[:-1]:
                steps.append(step.fit(typical, axis=chosen.axis[kept]).fitted_)
        return lambda spectra: replace(
            spectra, axis=chosen.axis[kept], values=apply_all(steps, spectra.values[:, kept])
        )

    @cached_property
    def fitted_rows(self) -> Indices:
        """A fixed sample of the included fruit, to which anything that describes them is fitted."""
        pool = np.flatnonzero(self.included)
        return np.sort(np.random.default_rng(0).permutation(pool)[:FITTED_SAMPLES])

    def blocks(self, progress: Progress) -> Iterator[Indices]:
        """Yield all the fruit, a part at a time."""
        for start in range(0, len(self.facts), BLOCK_FRUIT):
            progress(Event("review", start / len(self.facts)))
            yield np.arange(start, min(start + BLOCK_FRUIT, len(self.facts)))

    def of_first_points(self, name: str) -> NDArray[Any]:
        """Return a column of the points, such as their instrument, with one entry a fruit."""
        cells = self.session[Point][name]
        found = np.full(len(self.facts), "" if cells.dtype == object else np.nan, cells.dtype)
        found[self._owners[::-1]] = cells[::-1]
        return found

    def exported(self, rows: Indices) -> Dataset:
        samples = session_dataset(self.session).averaged()
        return samples.take(np.isin(self.session[Fruit].positions(samples.info.uuid), rows))

    def apply(self, lab: Lab, calibration: Calibration) -> Applied:
        calibration, notes = as_stated(lab, calibration)
        source = (
            self.path.name
            if self.path
            else short_list(dict.fromkeys(self.session[Fruit]["source"]), 2)
        )
        found = predict(calibration, session_dataset(self.session, source, calibration.boxcar))
        results = self._placed(
            found.samples.info.uuid,
            calibration.target,
            found.predicted,
            found.verdicts,
            found.reasons,
        )
        return Applied(calibration, results, (*notes, *found.notes))

    def outlier_distances(self, progress: Progress = silent) -> Floats | None:
        """Above 1, a fruit is an outlier among these. None if there are too few usable spectra."""
        from chemometrics.validation.screening import fit_screens, spectral_views

        if len(rows := self.fitted_rows) < MIN_SPECTRA:
            return None
        kept = self.quiet_range(rows)
        chosen = self.modelled(rows).values[:, kept]
        columns = np.flatnonzero(np.isnan(chosen).mean(axis=0) < MAX_BLANK_SHARE)
        is_whole = ~np.isnan(chosen[:, columns]).any(axis=1)
        rows, chosen = rows[is_whole], chosen[is_whole]
        if (
            len(chosen) < MIN_SPECTRA
            or len(columns) < 2
            or not np.ptp(chosen[:, columns], axis=0).any()
        ):
            return None
        folds = np.arange(len(chosen)) % 5
        screens, own = fit_screens(spectral_views(chosen, columns), chosen, folds, at_least=2)
        blocks = (self.modelled(block).values[:, kept] for block in self.blocks(progress))
        distances = np.concatenate([farthest(screens, block) for block in blocks])
        distances[rows] = own
        # A blank scan has no shape, and so no distance; but nothing is odder.
        return np.asarray(np.nan_to_num(distances, nan=MAX_DISTANCE).clip(max=MAX_DISTANCE))


def open_review(
    lab: Lab, who: Actor, sessions: Sequence[Path], rows: Dataset | None = None
) -> tuple[Review, list[Message]]:
    """Return one saved session as it is, or several and any other spectra merged and unsaved."""
    parts, missing = read_all(lab, sessions)
    if rows:
        parts.append((rows.source, as_session(rows)))
    if len(parts) == 1:
        return Review(parts[0][1], sessions[0] if sessions and not missing else None), missing
    merged, notes = merge(parts, who)
    return Review(merged, None), missing + notes
