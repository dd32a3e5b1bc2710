"""A lab that a test works through the command line."""

import csv
import io
import itertools
from pathlib import Path

from tests.support.commands import write_table


def rows_of(outcome):
    """Return the table, even if the status says that a lot did not pass."""
    assert outcome.status in (0, 1), outcome.err
    return list(csv.DictReader(io.StringIO(outcome.out)))


class LabCommands:
    def __init__(self, run, calibration):
        self.run, self.calibration, self._seeds = run, calibration, itertools.count(1)
        assert run("product", "A", "--calibration", calibration, "--limit", "moisture=:40").rows

    def limit(self, high):
        assert self.run("product", "A", "--limit", f"moisture=:{high}").rows

    def measure(self, session, lot, *options, fruit=6, product="A"):
        judge = ("--product", product) if product else ("--calibration", self.calibration)
        mock = ("--device", "mock", "--seed", next(self._seeds), "--fruit", fruit)
        return self.run("measure", session, *judge, "--lot", lot, *mock, *options)

    def close(self, lot, *options):
        (row,) = rows_of(self.run("close", lot, *options))
        return row

    def lots(self, *options):
        return self.run("lots", *options).rows

    def raise_an_alarm(self, session="checks.h5"):
        """Give three fruit oven values that are far from their readings."""
        rows = self.measure(session, "checks", fruit=3).rows
        values = [float(row["predicted"]) - 12 for row in rows]
        samples = [row["sample"] for row in rows]
        sheet = write_table(Path("oven.csv"), [], [[]] * 3, sample=samples, moisture=values)
        assert self.run("import", session, "--references", sheet).status == 0
