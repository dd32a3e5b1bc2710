"""Write the files of this folder. It runs only under release 0.1.0 (commit 69ece63):

    PYTHONPATH=<that checkout> python write_files.py <an empty folder>

Every spectrum is simulated. `expected.json` holds what that release itself made of each file.
"""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np

from nirapp.records.calibration import Calibration
from nirapp.records.journal import SessionWriter, read_session
from nirapp.records.rows import Fruit, Point
from nirapp.records.session import edit
from nirapp.tasks.workspace import Preferences, Workspace

RECIPES = {
    "ga-elm": "snv+spa+ga-elm(hidden=8,population=4,generations=2)",
    "svm": "crop(low=1020)+msc+svm",
    "pls": "vn+sg1(window=5)+detrend+si-pls(intervals=4,combine=2)+pls",
    "auto": "auto",
}
CRASH = """
import os, sys
from pathlib import Path
from nirapp.cli.main import main
from nirapp.records.journal import SessionWriter
SessionWriter.close = lambda writer: None
SessionWriter.fold = lambda writer: None
held = []
connect = SessionWriter._connect
SessionWriter._connect = lambda writer: held.append(connect(writer)) or held[-1]
for words in sys.argv[1:]:
    main(words.split())
os._exit(0)
"""


def nirapp(words, *more):
    command = [sys.executable, "-m", "nirapp", *words.split(), *more]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def write_rows(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def small_table(name, count, seed, gain=1.0):
    rng, place = np.random.default_rng(seed), np.linspace(0, 1, 20)
    rows = []
    for number in range(count):
        fat, other = rng.uniform(5, 15), rng.normal()
        spectrum = 0.02 * fat * np.exp(-(((place - 0.4) / 0.15) ** 2)) + 0.05 * other * place**2
        spectrum = gain * (spectrum + 0.5 + 0.2 * place) + rng.normal(0, 0.001, 20)
        about = {"sample": f"s{number}", "fat": f"{fat:.3f}", "simulated": "true"}
        about |= {"temperature": 20 + number % 3, "variety": "Hui", "quantity": "absorbance"}
        rows.append(about | {1000 + 10 * n: f"{value:.6f}" for n, value in enumerate(spectrum)})
    write_rows(name, rows)
    return rows


def write_calibrations():
    small_table("old.csv", 24, seed=0)
    small_table("second.csv", 12, seed=0, gain=1.1)
    new = small_table("new.csv", 6, seed=1)
    new[1]["temperature"], new[2]["variety"], new[3][1100], new[4][1100] = 35, "Jun", 2, ""
    write_rows("new.csv", new)
    for name, recipe in RECIPES.items():
        nirapp(f"calibrate old.csv --target fat --recipe {recipe} -o {name}.h5 --exclude s3=spilt")
    nirapp("adjust pls.h5 second.csv --method pds+refit -o adjusted.h5")

    nirapp("simulate cane.csv --kind cane")
    write_rows("readings.csv", rows_of(Path("cane.csv").read_text())[:5])
    recipe = "belsley+networks(candidates=3,epochs=50)"
    nirapp(
        "calibrate cane.csv --target pol --predictors brix,cake_weight -o columns.h5 --recipe",
        recipe,
    )
    nirapp("simulate leaves.csv --kind leaves")
    nirapp("calibrate leaves.csv --target water_loss --recipe clusters+ols -o photographs.h5")
    features = rows_of(nirapp("export leaves.csv"))[:5]
    write_rows("features.csv", [{k: v for k, v in r.items() if k != "file"} for r in features])

    nirapp("simulate fruit.h5 --fruit 36")
    fruit = rows_of(nirapp("export fruit.h5"))
    for number, row in enumerate(fruit):
        row |= {"lot": f"L{number // 6}", "moisture_method": "", "moisture_basis": ""}
    write_rows("fruit.csv", fruit)
    nirapp("calibrate fruit.csv --target moisture --recipe snv+pls -o moisture.h5")
    bands = [name for name in fruit[0] if name[0].isdigit()][20:-20]
    unstated = [
        {"sample": row["sample"], "Moisture (%)": row["moisture"], "simulated": "true"}
        | {name: -np.log10(float(row[name])) for name in bands}
        for row in fruit
    ]
    write_rows("unstated.csv", unstated)
    nirapp("calibrate unstated.csv --target moisture --recipe snv+pls -o unstated.h5")


def write_sessions():
    measure = "measure session.h5 --device mock --calibration moisture.h5 --operator A --seed 1"
    nirapp(f"{measure} --fruit 7 --lot L7 --temperature 21.5 --variety 灰枣 --notes soft")
    nirapp(f"{measure} --fruit 1 --lot L8 --sample 枣1")
    for dish, samples in enumerate(["1", "2 --sample 3", "枣1", "4"]):
        wet = f"--dish {dish} --empty 20 --wet 30 --method vacuum-70c --sample {samples}"
        nirapp(f"oven session.h5 {wet}")
    nirapp("oven session.h5 --dish 0 --dry 29")
    nirapp("oven session.h5 --dish 1 --dry 29")
    nirapp("monitor moisture.h5 --acknowledge mistyped")
    nirapp("oven session.h5 --dish 2 --dry 25")
    with SessionWriter(Path("session.h5")) as writer:
        fruit, point = list(writer.snapshot()[Fruit])[6], list(writer.snapshot()[Point])[13]
        writer.append([edit(fruit, "excluded", "dropped", "A", "dropped")])
        writer.append([edit(point, "excluded", "cracked", "A", "cracked")])
    nirapp("lot moisture.h5 session.h5 --lot L7 --max 32 --dispute dispute.zip")
    nirapp("lot unstated.h5 session.h5 --lot L7 --max 20 --given absorbance --dispute stated.zip")

    table = small_table("imported.csv", 24, seed=0)
    for number, row in enumerate(table):
        row |= {"Moisture (%)": row.pop("fat"), "batch": f"B{number // 4}", "farm": "north"}
    write_rows("imported.csv", table)
    nirapp("import imported.h5 imported.csv")
    for method, shift in (("oven", 0), ("titration", 1)):
        sheet = [{"sample": r["sample"], "sugar": float(r["Moisture (%)"]) + shift} for r in table]
        write_rows("sheet.csv", sheet)
        nirapp(f"import imported.h5 --references sheet.csv --method {method}")
    nirapp("calibrate imported.h5 --recipe pls -o one-method.h5 --target", "sugar [oven]")

    crash = "measure crashed.h5 --device mock --calibration moisture.h5 --seed 2 --lot L9"
    nirapp(crash)
    subprocess.run([sys.executable, "-c", CRASH, f"{crash} --fruit 2"], check=True)


def write_home():
    nirapp("check --device mock")
    nirapp("monitor moisture.h5 --mark lamp")
    nirapp("check --device mock")
    nirapp("validate pls.h5 second.csv")
    workspace = Workspace()
    workspace.preferences = Preferences(
        *("mock", "pyseabreeze", 20, 8, 2, 4, 45, "A", "L7", "灰枣", 18.0, 25.5),
        *("session.h5", "unstated.h5", "absorbance", "vacuum-70c", ["session.h5"], 16.0, 30.0),
        *(["session.h5", "moisture.h5"], "dark", "zh_CN"),
    )
    workspace.save()


def tables_of(name):
    tables = read_session(Path(name)).tables
    return {
        table: {
            column: cells.sum(axis=1).tolist() if cells.ndim == 2 else cells.tolist()
            for column, cells in content.columns.items()
        }
        for table, content in tables.items()
    }


def expected():
    data = dict.fromkeys([*RECIPES, "one-method"], "new.csv") | {"adjusted": "second.csv"}
    data |= {"columns": "readings.csv", "photographs": "features.csv", "moisture": "session.h5"}
    data["unstated"] = "absorbance.csv"
    write_rows("absorbance.csv", rows_of(Path("unstated.csv").read_text())[:3])
    calibrations = {
        name: {
            "data": table,
            "info": json.loads(nirapp(f"info {name}.h5 --json")),
            "predicted": rows_of(nirapp(f"predict {name}.h5 {table}")),
            "facts": Calibration.load(Path(f"{name}.h5")).facts,
        }
        for name, table in data.items()
    }
    history = Workspace().library
    kinds = ("validation", "instrument check", "change")
    return {
        "calibrations": calibrations,
        "sessions": {name: tables_of(f"{name}.h5") for name in ("session", "imported", "crashed")},
        "disputes": {n: json.loads(nirapp(f"info {n}.zip --json")) for n in ("dispute", "stated")},
        "chart": rows_of(nirapp("monitor moisture.h5")),
        "listed": [
            row | {"file": Path(row["file"]).name} for row in rows_of(nirapp("calibrations"))
        ],
        "entries": {kind: [vars(entry) for entry in history.entries(kind)] for kind in kinds},
        "preferences": asdict(Workspace().preferences),
    }


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    os.environ |= {"NIRAPP_HOME": "home", "LOGNAME": "lab", "LANGUAGE": "en"}
    write_calibrations()
    write_sessions()
    write_home()
    Path("expected.json").write_text(json.dumps(expected(), indent=1) + "\n")
    shutil.rmtree("leaves-photos")
    inputs = ["old", "cane", "leaves", "fruit", "unstated", "imported", "sheet"]
    for name in ["fruit.h5", ".crashed.h5.lock", *(f"{name}.csv" for name in inputs)]:
        Path(name).unlink()
    Path("crashed.h5.journal-shm").unlink()
