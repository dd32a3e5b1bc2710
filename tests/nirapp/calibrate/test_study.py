from collections import Counter

from tests.support.commands import write_table
from tests.support.spectra import mixtures


def test_the_study_writes_every_table_and_figure(run, qapp, tmp_path, monkeypatch):
    from nirapp.reports import document

    drawn, draw = [], document.plot_image
    monkeypatch.setattr(
        document, "plot_image", lambda p, size: drawn.append(p.title) or draw(p, size)
    )
    monkeypatch.chdir(tmp_path)
    X, y = mixtures(30, 10)
    data = write_table(tmp_path / "small.csv", range(1000, 1100, 10), X, fat=y)
    rows = run("study", data, "--target", "fat", "--generations", 1).rows
    expected = {"activations": 3, "hidden_sizes": 36, "models": 12, "selectors": 6}
    assert Counter(row["comparison"] for row in rows) == expected
    assert (tmp_path / "small-study.pdf").read_bytes().startswith(b"%PDF")
    kinds = ["hidden size", "Pretreated", "intervals", "How often", "wavelength count"]
    for kind in [*kinds, "Chosen wavelengths", "Fitness", "Predicted against"]:
        assert any(kind in title for title in drawn), kind
