import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nirapp.records.session import Session
from nirapp.records.table import Table
from nirapp.tasks.bench.simulate import simulated_session
from nirapp.tasks.lab import Lab
from nirapp.tasks.lots.products import product_named
from nirapp.tasks.lots.release import start_lot
from tests.support.bench import WHO

KILLS, FRUIT = 200, 7


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each kill needs a quick new process")
def test_a_kill_leaves_a_lot_open_or_certified_and_the_lims_gets_it_once(lab_commands, run):
    (folder := Path("lims").absolute()).mkdir()
    run("lab", "--lims", folder)
    lab, names = Lab(), [f"L{number}" for number in range(KILLS + 2)]
    session = simulated_session(FRUIT * len(names), seed=3)
    tables = dict(session.tables)
    lots = np.repeat(names, FRUIT).astype(tables["fruit"]["lot"].dtype)
    tables["fruit"] = Table(tables["fruit"].row_type, tables["fruit"].columns | {"lot": lots})
    lab.create(Path("s.h5"), Session.empty(session.axis).extended(*tables.values()))
    lab_commands.limit(5)  # far from every lot, so that none needs more fruit
    for name in names:
        start_lot(lab, WHO, name, product_named(lab, "A"), is_same_lot=True)

    command = [sys.executable, "-m", "tests.support.killed_closings", folder, *names]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[3])
    outcomes = [json.loads(line) for line in output.splitlines()]
    assert [one["killed"] for one in outcomes] == [True] * KILLS
    for one in outcomes:
        assert one["pdf"] == f"%PDF-{one['number']}"
        assert sorted(suffix for suffix, _ in one["received"]) == [".csv", ".json"]
        assert all(one["number"] in text for _, text in one["received"])
    stages = {(one["closed"], one["early"]) for one in outcomes}
    assert stages == {(False, 0), (True, 0), (True, 1), (True, 2)}
