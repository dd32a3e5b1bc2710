from nirapp.records.calibration import Calibration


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
