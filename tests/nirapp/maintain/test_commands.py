import csv
import json
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import nirapp
from nirapp.records.calibration import Calibration
from nirapp.records.journal import read_session
from nirapp.records.rows import Edit, Fruit, Result
from nirapp.tasks.lab import Lab
from nirapp.tasks.review.corrections import Corrections
from tests.support.bench import WHO
from tests.support.commands import write_table
from tests.support.spectra import mixtures

X, Y = mixtures(160, 60)
AXIS = 1000 + 5.0 * np.arange(60)
OTHER_AXIS = np.linspace(996, 1299, 47)
IDS = np.array([f"s{number}" for number in range(160)])
OLD, PAIRS, NEW = slice(80), slice(0, 80, 4), slice(80, None)


@pytest.fixture
def table(tmp_path):
    def write(name, rows, spectra=X, axis=AXIS, **columns):
        columns = {"sample": IDS, "fat": Y} | columns
        return write_table(
            tmp_path / f"{name}.csv",
            axis,
            spectra[rows],
            **{k: v[rows] for k, v in columns.items() if v is not None},
        )

    return write


@pytest.fixture
def model(run, table, tmp_path):
    path = tmp_path / "model.h5"
    run(
        "calibrate",
        table("old", OLD),
        "--target",
        "fat",
        "--recipe",
        "pls",
        "--test",
        "none",
        "-o",
        path,
    )
    return path


def second_instrument():
    return (
        np.array([np.interp(OTHER_AXIS + 2, AXIS, one) for one in X]) * np.linspace(0.85, 1.1, 47)
        + 0.05
    )


def test_the_statistics_match_scipy(run, table, model):
    data = table("all", slice(None))
    facts = run("validate", model, data, "--json").json
    predicted, own = (
        run("predict", model, data).numbers("predicted")[NEW],
        Calibration.load(model).samples,
    )
    errors, line = predicted - Y[NEW], stats.linregress(predicted, Y[NEW])
    rmsep, secv = np.sqrt(np.mean(errors**2)), np.std(own.cross_validated - own.reference, ddof=1)
    expected = {
        "n": 80,
        "n_identical": 80,
        "bias": errors.mean(),
        "bias_limit": stats.t.ppf(0.975, 79) * stats.sem(errors),
        "sep": errors.std(ddof=1),
        "sep_limit": secv * np.sqrt(stats.f.ppf(0.95, 79, 79)),
        "slope": line.slope,
        "slope_t": abs(line.slope - 1) / line.stderr,
        "slope_limit": stats.t.ppf(0.975, 78),
        "rmsep": rmsep,
        "rpd": Y[NEW].std(ddof=1) / rmsep,
        "rpiq": stats.iqr(Y[NEW]) / rmsep,
        "rer": np.ptp(Y[NEW]) / rmsep,
    }
    assert {name: facts[name] for name in expected} == pytest.approx(expected, rel=1e-5)


def test_each_kind_of_failure_gets_its_own_next_step(run, table, model):
    exact = run("predict", model, table("all", slice(None))).numbers("predicted")
    noise = 0.05 * np.tile([1, -1], 80)
    for reference, rows, options, words in (
        (exact + noise, NEW, [], "holds"),
        (exact + noise, NEW, ["--tolerance", "0.01"], "your tolerance"),
        (exact + noise, slice(80, 99), [], "Fewer than 20"),
        (exact + noise + 1, NEW, [], "off by a constant"),
        (exact + 20 * noise, NEW, [], "scatter more"),
        (1.02 * exact - 0.2 + noise / 2, NEW, [], "opposite directions"),
    ):
        outcome = run("validate", model, table("new", rows, fat=reference), *options)
        assert words in outcome.err
        assert outcome.status == (words != "holds")
    assert run("validate", model, table("old", OLD)).status == 2


def test_bias_is_tested_on_lot_means(run, table, model):
    lots = np.arange(160) // 20
    reference = Y + np.array([0, 0, 0, 0, 0.9, -0.5, 0.8, 0.3])[lots]
    assert not run("validate", model, table("new", NEW, fat=reference), "--json").json[
        "bias_passed"
    ]
    assert run("validate", model, table("new", NEW, fat=reference, lot=lots), "--json").json[
        "bias_passed"
    ]


@pytest.mark.parametrize("method", ["auto", "pds", "pds+refit"])
@pytest.mark.parametrize("reference", [Y, None])
def test_a_transfer_across_axes(run, table, model, tmp_path, method, reference):
    new, spectra = tmp_path / "new.h5", second_instrument()
    facts = run(
        "adjust",
        model,
        table("pairs", PAIRS, spectra, OTHER_AXIS, fat=reference),
        "-o",
        new,
        "--method",
        method,
        "--json",
    ).json
    assert facts["parent"] == Calibration.load(model).id
    outcome = run("predict", new, table("test", NEW, spectra, OTHER_AXIS))
    first = run("predict", model, table("first", NEW)).numbers("predicted")
    assert np.std(outcome.numbers("predicted") - Y[NEW]) < 1.2 * np.std(first - Y[NEW])
    assert abs(np.mean(outcome.numbers("predicted") - first)) < 0.2
    assert np.mean([row["verdict"] == "rejected" for row in outcome.rows]) < 0.05
    assert np.mean((outcome.numbers("lower") < Y[NEW]) & (Y[NEW] < outcome.numbers("upper"))) > 0.85
    listed = run("calibrations").rows
    assert [row["parent"] for row in listed] == ["", listed[0]["id"]]


def test_bias_and_slope_are_what_they_say_and_versions_chain(run, table, model, tmp_path):
    data = table("new", NEW, fat=1.2 * Y + 1)
    before = run("predict", model, data).numbers("predicted")
    run("adjust", model, data, "-o", tmp_path / "bias.h5", "--method", "bias")
    assert_allclose(
        run("predict", tmp_path / "bias.h5", data).numbers("predicted"),
        before + np.mean(1.2 * Y[NEW] + 1 - before),
    )
    run("adjust", model, data, "-o", tmp_path / "slope.h5", "--method", "slope")
    expected = np.polyval(np.polyfit(before, 1.2 * Y[NEW] + 1, 1), before)
    assert_allclose(run("predict", tmp_path / "slope.h5", data).numbers("predicted"), expected)
    more = table(
        "more", NEW, *mixtures(160, 60, seed=1)[:1], fat=1.2 * mixtures(160, 60, seed=1)[1] + 1
    )
    assert (
        "No adjustment helps"
        in run("adjust", tmp_path / "slope.h5", more, "-o", tmp_path / "third.h5").err
    )


def test_ids_that_match_by_chance_are_not_pairs(run, table, model, tmp_path):
    data = table("new", NEW, sample=np.roll(IDS, 80), fat=None)
    assert "at least 5 new samples" in run("adjust", model, data, "-o", tmp_path / "new.h5").err
    assert (
        "pds needs"
        in run("adjust", model, table("new", NEW), "-o", tmp_path / "new.h5", "--method", "pds").err
    )
    assert run("adjust", model, table("new", NEW), "-o", model).status == 2


def subset(source, path, keep):
    header, *rows = csv.reader(source.read_text().splitlines())
    path.write_text(
        "\n".join(
            map(
                ",".join,
                [header, *(row for row in rows if keep(dict(zip(header, row, strict=True))))],
            )
        )
    )
    return path


def transfer_errors(run, folder, source, target, instruments, is_cal, is_transfer, is_test):
    def rows(name, instrument, keep):
        return subset(
            source,
            folder / f"{name}.csv",
            lambda row: row["instrument"] == instruments[instrument] and keep(row),
        )

    for name, instrument in (("first", 0), ("native", 1)):
        run(
            "calibrate",
            rows("cal", instrument, is_cal),
            "--target",
            target,
            "--test",
            "none",
            "-o",
            folder / f"{name}.h5",
        )
    test = rows("test", 1, is_test)
    assert run("validate", folder / "first.h5", test).status == 1
    assert (
        run(
            "adjust",
            folder / "first.h5",
            rows("transfer", 1, is_transfer),
            "-o",
            folder / "adjusted.h5",
        ).status
        == 0
    )
    return [
        run("validate", folder / f"{name}.h5", test, "--json").json
        for name in ("adjusted", "native")
    ]


@pytest.mark.slow
def test_corn_from_m5_to_mp5(run, shared, tmp_path):
    def quarter(wanted):
        return lambda row: int(row["sample"]) % 4 in wanted

    source, everything = shared / "data/corn/data.csv", {0, 1, 2, 3}
    results = [
        transfer_errors(
            run,
            tmp_path,
            source,
            "moisture",
            ("m5", "mp5"),
            quarter(everything - {k}),
            quarter({(k + 2) % 4}),
            quarter({k}),
        )
        for k in range(4)
    ]
    adjusted, native = np.sqrt(
        np.mean([[facts["rmsep"] ** 2 for facts in pair] for pair in results], axis=0)
    )
    print(
        f"corn: adjusted {adjusted:.3f}, native {native:.3f}, rejected "
        f"{[pair[0]['n_rejected'] for pair in results]}"
    )
    assert adjusted <= min(0.235, 1.3 * native)


@pytest.mark.slow
def test_tablets_from_spectrometer_1_to_2(run, shared, tmp_path):
    chosen = {f"C{number}" for number in range(1, 154, 8)}
    adjusted, native = transfer_errors(
        run,
        tmp_path,
        shared / "data/tablets_idrc2002/data.csv",
        "assay",
        ("spectrometer1", "spectrometer2"),
        lambda row: row["set"] == "cal",
        lambda row: row["sample"] in chosen,
        lambda row: row["set"] == "test",
    )
    print(
        f"tablets: adjusted {adjusted['rmsep']:.3f}, native {native['rmsep']:.3f}, rejected "
        f"{adjusted['n_rejected']}, {native['n_rejected']}"
    )
    assert adjusted["rmsep"] <= min(4.8, native["rmsep"])


def test_an_oven_check_raises_an_alarm_until_it_is_acknowledged(run, tmp_path, calibration_file):
    measure = ("--device", "mock", "--calibration", calibration_file, "--seed", 1)
    for day, error in (("monday", 0), ("tuesday", 5)):
        (row,) = run("measure", tmp_path / f"{day}.h5", *measure, "--sample", day).rows
        (tmp_path / "oven.csv").write_text(
            f"sample,moisture\n{day},{float(row['predicted']) - error}\n"
        )
        run("import", tmp_path / f"{day}.h5", "--references", tmp_path / "oven.csv")
    chart = run("monitor", calibration_file, "--mark", "lamp")
    assert (chart.status, chart.out.count("\n"), chart.out.count("action,true")) == (1, 3, 1)
    assert "lamp changed" in chart.err
    assert (
        "alarm: Calibration alarm at tuesday" in run("measure", tmp_path / "more.h5", *measure).err
    )
    assert run("monitor", calibration_file, "--acknowledge", "mistyped").numbers(
        "error"
    ) == pytest.approx([0, 5], abs=1e-6)
    assert "alarm" not in run("measure", tmp_path / "more.h5", *measure).err


def test_the_instrument_check_builds_a_history(run):
    assert [run("check", "--device", "mock", "--json").json["n_earlier"] for _ in range(2)] == [
        0,
        1,
    ]


def test_another_installation_reproduces_a_dispute_file(
    run, qapp, tmp_path, calibration_file, monkeypatch
):
    session, archive = tmp_path / "s.h5", tmp_path / "L1.zip"
    for lot in ("L1", "other"):
        run(
            "measure",
            session,
            "--device",
            "mock",
            "--calibration",
            calibration_file,
            "--fruit",
            8,
            "--lot",
            lot,
        )
    run(
        "oven",
        session,
        "--sample",
        1,
        "--dish",
        1,
        "--empty",
        0,
        "--wet",
        10,
        "--method",
        "vacuum-70c",
    )
    run("oven", session, "--dish", 1, "--dry", 7.5)
    run("check", "--device", "mock")
    command = ("lot", calibration_file, session, "--lot", "L1", "--max", 40, "--json")
    issued = run(*command, "--certificate", tmp_path / "L1.pdf").json
    assert run(*command, "--dispute", archive).json == issued
    monkeypatch.setenv("NIRAPP_HOME", str(tmp_path / "elsewhere"))
    assert (
        run("info", archive, "--json").json == {"kind": "dispute file", "reproduced": True} | issued
    )
    shutil.unpack_archive(archive, folder := tmp_path / "unpacked")
    packed = read_session(folder / "session.h5")
    assert (set(packed[Fruit]["lot"]), len(packed[Result]), len(packed[Edit])) == ({"L1"}, 8, 1)
    assert json.loads((folder / "checks.json").read_text())["instrument_checks"]
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["numbers"]["mean"] -= 0.1
    for name, content, status in (
        ("manifest.json", json.dumps(manifest), 1),
        ("results.csv", "", 2),
    ):
        (folder / name).write_text(content)
        shutil.make_archive(tmp_path / "forged", "zip", folder)
        assert run("info", tmp_path / "forged.zip").status == status


def test_a_certificate_states_the_lots_own_oven_checks(run, calibration_file, tmp_path, pdf_text):
    session, path = tmp_path / "new.h5", tmp_path / "lot.pdf"
    run("simulate", session, "--fruit", 6, "--seed", 3)
    errors = run("predict", calibration_file, session).numbers("predicted")
    errors -= run("export", session).numbers("moisture")
    run("lot", calibration_file, session, "--lot", "sim-lot-01", "--certificate", path)
    assert f"6 samples; predicted − reference averages {errors.mean():+.3g} %" in pdf_text(path)


def test_the_laboratorys_error_is_the_pooled_sd_of_duplicates(run, tmp_path, calibration_file):
    session = tmp_path / "new.h5"
    run("simulate", session, "--fruit", 6, "--seed", 3)
    fruit = nirapp.read(session).averaged()
    target = next(one for one in fruit.references if one.property == "moisture")
    for row, gap in enumerate([0.2, -0.6]):
        value = fruit.numbers("moisture")[row] + gap
        Corrections(Lab(), WHO, session).add_value(fruit.info.uuid[row], target, value, "duplicate")
    facts = run("validate", calibration_file, session, "--json").json
    assert facts["sel"] == pytest.approx(np.sqrt((0.2**2 + 0.6**2) / 4))


def test_other_samples_are_paired_through_their_spectra_on_the_first_instrument(
    run, table, model, tmp_path
):
    some, rest, spectra = slice(80, 110), slice(110, None), second_instrument()
    second = table("second", some, spectra, OTHER_AXIS, fat=None)
    command = ("adjust", model, second, "-o", tmp_path / "new.h5", "--method", "pds")
    assert run(*command).status == 2
    assert run(*command, "--primary", table("first", some, fat=None)).status == 0
    first = run("predict", model, table("rest", rest)).numbers("predicted")
    adjusted = run("predict", tmp_path / "new.h5", table("rest", rest, spectra, OTHER_AXIS))
    assert np.std(adjusted.numbers("predicted") - first) < 0.1 * np.std(first)


def test_a_transfer_report_has_slope_bias_and_difference_spectra(
    run, qapp, table, model, tmp_path, pdf_text
):
    second = table("second", slice(0, 30), second_instrument(), OTHER_AXIS)
    options = ("-o", tmp_path / "new.h5", "--method", "pds", "--report", tmp_path / "t.pdf")
    assert run("adjust", model, second, *options).status == 0
    adjustment, report = nirapp.adjust(model, second, method="pds"), pdf_text(tmp_path / "t.pdf")
    before = adjustment.predictions["none"]
    (line,) = (one for one in report.splitlines() if "No adjustment" in one)
    expected = (
        np.mean(before - adjustment.reference),
        np.polyfit(before, adjustment.reference, 1)[0],
    )
    assert list(map(float, line.split()[-3:-1])) == pytest.approx(expected, rel=0.01)
    assert "The same samples, new less old" in report
    assert abs(adjustment.differences.after).mean() < abs(adjustment.differences.before).mean() / 3
