import numpy as np
import pytest

from nirapp.records.calibration import Calibration
from nirapp.records.journal import read_session
from nirapp.records.rows import Event, Fruit
from nirapp.tasks.bench.steps import Details


def test_a_certificate_is_one_page_with_everything_on_it(
    run, qapp, tmp_path, calibration_file, pdf_text
):
    session, pdf, lot = tmp_path / "s.h5", tmp_path / "lot.pdf", "<b>L1</b>"
    run("measure", session, "--device", "mock", "--fruit", 20, "--lot", lot, "--operator", "Li")
    command = ["lot", calibration_file, session, "--lot", lot, "--certificate", pdf, "--json"]
    facts = run(*command, "--max", 35).json
    text = pdf_text(pdf)
    assert (facts["decision"], text.count("\f")) == ("pass", 1)
    expected = [facts["certificate"], lot, "Li", "simulated oven", "Simulated data", "Exclusions"]
    for words in [*expected, Calibration.load(calibration_file).id, "whole 95 % interval"]:
        assert words in text
    second = run(*command, "--max", 15)
    assert (second.status, second.json["decision"]) == (1, "fail")
    assert second.json["certificate"] != facts["certificate"]


@pytest.mark.parametrize(
    ("good", "bad", "limit", "decision", "status"),
    [
        (8, 0, ["--max", 40], "pass", 0),
        (8, 0, [], "unjudged", 0),
        (8, 3, ["--max", 40], "withheld", 1),
        (3, 0, ["--max", 40], "more", 1),
        (8, 0, ["--max", 15], "fail", 1),
    ],
)
def test_only_a_pass_or_no_limits_ends_with_status_0(
    run, make_rig, calibration_file, good, bad, limit, decision, status
):
    rig = make_rig()
    rig.standards()
    rig.bench.details = Details(lot="L1")
    for _ in range(good):
        rig.fruit()
    for point in range(3 * bad):
        rig.mock.show(np.linspace(0.2, 0.6 + point / 100, 256))
        rig.advance()
    outcome = run("lot", calibration_file, rig.session.path, "--lot", "L1", "--json", *limit)
    assert (outcome.json["decision"], outcome.status) == (decision, status)


def test_a_certificate_needs_a_lot_name_and_says_who_issued_it(
    run, qapp, tmp_path, calibration_file, monkeypatch
):
    monkeypatch.setenv("LOGNAME", "logged-in")
    session, pdf = tmp_path / "s.h5", tmp_path / "lot.pdf"
    for lot in ("", "L1"):
        run("measure", session, "--device", "mock", "--lot", lot)
        outcome = run("lot", calibration_file, session, "--lot", lot, "--certificate", pdf)
        assert (outcome.status, pdf.exists()) == ((0, True) if lot else (2, False))
    stored = read_session(session)
    assert {*stored[Event]["who"], *stored[Fruit]["operator"]} == {"logged-in"}
