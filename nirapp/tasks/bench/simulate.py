"""A session of simulated fruit with oven values and sugar contents."""

from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from chemometrics.progress import Event, Progress, silent
from chemometrics.translatable import N_
from instrument.acquisition import Acquirer, Settings
from instrument.mock import MockSpectrometer, Orchard
from instrument.mock.jujube import SUGAR_ERROR
from nirapp.messages import InputError
from nirapp.records.ids import new_id
from nirapp.records.rows import Fruit, Member, ReferenceValue, Row
from nirapp.records.session import Session
from nirapp.records.session_writer import create_session, require_unused
from nirapp.tasks.bench.ledger import point_rows
from nirapp.tasks.bench.steps import FruitPoint, TimedReading

LOT_SIZE = 22
MAX_FRUIT = 200_000


def simulated_session(count: int, seed: int, progress: Progress = silent) -> Session:
    """One lot a day, each with a dark and reference of its own."""
    if not 1 <= count <= MAX_FRUIT:
        raise InputError(
            "bad_fruit_count", "The number of fruit must be from 1 to {most}.", most=MAX_FRUIT
        )
    mock, orchard = MockSpectrometer(seed), Orchard(seed)
    acquirer, titration = Acquirer(mock), np.random.default_rng([seed, 1])
    today = datetime.now().astimezone().replace(microsecond=0)
    rows: dict[str, Row] = {}

    def take(time: str) -> TimedReading:
        reading = acquirer.read(Settings(), beam_changed=False)
        return TimedReading(reading, mock.info, 0.0, mock.temperature(), new_id(), time)

    for number in range(count):
        lot, place = divmod(number, LOT_SIZE)
        moment = today - timedelta(days=(count - 1) // LOT_SIZE - lot, minutes=LOT_SIZE - place)
        time = moment.isoformat()
        if not place:
            progress(Event("simulate", number / count))
            orchard.next_lot()
            mock.block_light()
            dark = take(time)
            mock.show_white_tile()
            white = take(time)
        jujube, points = orchard.pick(), []
        for _ in range(3):
            mock.show_fruit(jujube)
            points.append(FruitPoint(take(time), dark, white))
        fruit = Fruit(sample=f"sim-{number + 1:03}", lot=f"sim-lot-{lot + 1:02}", simulated=True)
        oven = ReferenceValue(
            property="moisture",
            unit="%",
            method=N_("simulated oven"),
            basis="whole fruit, wet basis",
            value=round(jujube.oven_moisture, 2),
        )
        titrated = round(jujube.sugar + titration.normal(0, SUGAR_ERROR), 2)
        sugar = replace(
            oven, id=new_id(), property="sugar", method=N_("simulated titration"), value=titrated
        )
        members = [Member(reference=one.id, fruit=fruit.id) for one in (oven, sugar)]
        added = [*point_rows(replace(fruit, time=time), points), oven, sugar, *members]
        rows |= {row.id: row for row in added}
    return Session.empty(mock.info.wavelengths).with_rows(list(rows.values()))


def simulate(path: Path, count: int, seed: int, progress: Progress = silent) -> None:
    require_unused(path)
    create_session(path, simulated_session(count, seed, progress))
