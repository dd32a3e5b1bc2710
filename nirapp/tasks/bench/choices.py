"""What the operator has chosen at the bench, and how the window keeps it between runs."""

from dataclasses import dataclass, field
from pathlib import Path

from instrument.acquisition import Settings
from nirapp.tasks.lots.decision import Limits
from nirapp.tasks.workspace import Preferences, Workspace


@dataclass(frozen=True)
class Choices:
    device: str = ""
    backend: str = Preferences.backend
    settings: Settings = field(default_factory=Settings)
    points: int = Preferences.points
    max_age_minutes: int = Preferences.max_age_minutes
    lot: str = ""
    limits: Limits = field(default_factory=Limits)
    limit_property: str = ""
    product: str = ""  # if there is one, it gives the calibrations, limits and points
    supplier: str = ""
    session: Path | None = None
    calibration: Path | None = None
    given: str = ""  # what the calibration's spectra were, if it does not say

    @classmethod
    def of(cls, workspace: Workspace) -> "Choices":
        """A restored lab names its files from its own folder."""
        preferences, home = workspace.preferences, workspace.home
        return cls(
            device=preferences.device,
            backend=preferences.backend,
            settings=Settings(preferences.integration_ms, preferences.scans, preferences.boxcar),
            points=preferences.points,
            max_age_minutes=preferences.max_age_minutes,
            lot=preferences.lot,
            limits=Limits(preferences.limit_low, preferences.limit_high),
            limit_property=preferences.limit_property,
            product=preferences.product,
            supplier=preferences.supplier,
            session=home / preferences.session if preferences.session else None,
            calibration=home / preferences.calibration if preferences.calibration else None,
            given=preferences.calibration_given,
        )

    def keep_in(self, workspace: Workspace) -> None:
        if self.session and str(self.session) != workspace.preferences.session:
            workspace.remember(self.session)
        workspace.prefer(
            device=self.device,
            backend=self.backend,
            integration_ms=self.settings.integration_ms,
            scans=self.settings.scans,
            boxcar=self.settings.boxcar,
            points=self.points,
            max_age_minutes=self.max_age_minutes,
            lot=self.lot,
            limit_low=self.limits.low,
            limit_high=self.limits.high,
            limit_property=self.limit_property,
            product=self.product,
            supplier=self.supplier,
            session=str(self.session or ""),
            calibration=str(self.calibration or ""),
            calibration_given=self.given,
        )
