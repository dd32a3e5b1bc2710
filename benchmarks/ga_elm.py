"""GA-ELM, and the whole `calibrate` command, beside one fit of IntelELM."""

import tempfile
from pathlib import Path

from scipy.stats import zscore

from benchmarks.common import command, compare, fruit, peer_seconds, seconds
from chemometrics import SNV, GAELMRegressor
from nirapp.tasks.bench.simulate import simulate


def main() -> None:
    spectra, y = fruit()
    X = zscore(SNV().fit_transform(spectra)[:, 5::18])
    assert X.shape == (170, 14)
    theirs = peer_seconds("intelelm==1.3.0", "intelelm_fit", X, y)
    model = GAELMRegressor(n_hidden=100, population=50, generations=100, random_state=0)
    compare("GA-ELM on 170 × 14", seconds(lambda: model.fit(X, y)), "IntelELM", theirs)
    with tempfile.TemporaryDirectory() as name:
        simulate(session := Path(name) / "fruit.h5", 220, seed=7)
        options = ("--target", "moisture", "-o", Path(name) / "model.h5")
        whole = seconds(command("-m", "nirapp", "calibrate", session, *options), 3)
    compare("nirapp calibrate on 220 fruit", whole, "one IntelELM fit", theirs)


if __name__ == "__main__":
    main()
