"""GA-ELM's full search beside IntelELM's. They are different algorithms, so both are tested too."""

import numpy as np
from scipy.stats import zscore

from benchmarks.common import compare, fruit, run_peer, seconds
from chemometrics import SNV, GAELMRegressor


def main() -> None:
    spectra, moisture = fruit(220)
    inputs = zscore(SNV().fit_transform(spectra)[:, 5::18])
    X, y, X_test, y_test = inputs[:170], moisture[:170], inputs[170:], moisture[170:]
    assert X.shape == (170, 14)
    theirs, their_error = run_peer(
        "intelelm==1.3.0", "intelelm_fit", X=X, y=y, X_test=X_test, y_test=y_test
    )
    model = GAELMRegressor(n_hidden=100, population=50, generations=100, random_state=0)
    compare("GA-ELM on 170 × 14", seconds(lambda: model.fit(X, y)), "IntelELM", theirs)
    error = np.sqrt(np.mean((model.predict(X_test) - y_test) ** 2))
    print(f"RMSEP on 50 more simulated fruit: {error:.3f}; IntelELM: {their_error:.3f}")


if __name__ == "__main__":
    main()
