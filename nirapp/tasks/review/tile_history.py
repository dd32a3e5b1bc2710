"""How each of a session's white references differs from the rest: a stained tile shows here."""

from dataclasses import dataclass

import numpy as np

from chemometrics.arrays import Floats, Indices, Texts
from instrument.health import lit_pixels
from instrument.referencing import boxcar
from nirapp.records.rows import Fruit, Point, Standard
from nirapp.records.session import Session


@dataclass(frozen=True)
class TileHistory:
    axis: Floats
    changes: Floats  # (n_references, n_wavelengths), in % of the median reference
    times: Texts
    lots: Texts  # of the first fruit measured with each
    of_fruit: Indices  # the reference of each fruit's last point, or −1

    @property
    def levels(self) -> Floats:
        """Each fruit's mean change."""
        return np.where(self.of_fruit >= 0, self.changes.mean(axis=1)[self.of_fruit], np.nan)


def tile_history(session: Session, owners: Indices) -> TileHistory | None:
    """`owners` gives each point's fruit. Returns None unless there are references to compare."""
    points, standards = session[Point], session[Standard]
    used = standards.positions(points["white"].tolist())
    whites, firsts = np.unique(used, return_index=True)
    whites, firsts = whites[whites >= 0], firsts[whites >= 0]
    if len(whites) < 2:
        return None
    darks = standards["values"][standards.positions(points["dark"][firsts])]
    light = boxcar(standards["values"][whites] - darks, 3)
    light /= standards["integration_ms"][whites, None]
    usual = np.median(light, axis=0)
    lit = lit_pixels(usual)
    of_fruit = np.full(len(session[Fruit]), -1)
    of_fruit[owners[used >= 0]] = np.searchsorted(whites, used[used >= 0])
    return TileHistory(
        axis=session.axis[lit],
        changes=100 * (light[:, lit] / usual[lit] - 1),
        times=standards["time"][whites],
        lots=session[Fruit]["lot"][owners[firsts]],
        of_fruit=of_fruit,
    )
