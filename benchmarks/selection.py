"""SPA, si-PLS, GA-PLS and `auto` on 170 × 247, each beside its peer. Needs `ikpls`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from ikpls.numpy import PLS

from benchmarks.common import compare, fruit, run_peer, seconds
from chemometrics import GAPLS, SNV, SPA, SiPLS, make_recipe
from chemometrics.arrays import Floats, Mask
from chemometrics.parallel import one_blas_thread
from chemometrics.regression.pls import interleaved_folds
from chemometrics.selection.subsets import FOLDS, Scorer
from tests.support.spectra import textbook_spa


@contextmanager
def ikpls_scorer(X: Floats, y: Floats, components: int) -> Iterator[Scorer]:
    folds = interleaved_folds(y, FOLDS)
    parts = [(X[folds != f], y[folds != f], X[folds == f], y[folds == f]) for f in range(FOLDS)]

    def error(subset: Mask) -> float:
        count = min(components, int(subset.sum()))
        squares = np.zeros(count)
        for X_in, y_in, X_out, y_out in parts:
            model = PLS(algorithm=1, scale_X=False, scale_Y=False)
            model.fit(X_in[:, subset], y_in, count)
            squares += np.sum((model.predict(X_out[:, subset])[..., 0] - y_out) ** 2, axis=1)
        return float(np.sqrt(squares.min() / len(y)))

    yield lambda subsets: np.array([error(subset) for subset in subsets])


def main() -> None:
    spectra, y = fruit()
    X = SNV().fit_transform(spectra)
    spa, chains = SPA(max_variables=50), []
    with one_blas_thread():  # the loop is slower on two
        theirs = seconds(lambda: chains.append(textbook_spa(X, y, 50)[1]), 1)
    compare("SPA", seconds(lambda: spa.fit(X, y)), "textbook loop", theirs)
    assert list(spa.selected_) == chains[0]
    for name, kind in (("si-PLS", SiPLS), ("GA-PLS", partial(GAPLS, random_state=0))):
        ours, looped = kind(), kind()
        looped.scorer = ikpls_scorer
        fast = seconds(partial(ours.fit, X, y), 3)
        compare(name, fast, "looped over ikpls", seconds(partial(looped.fit, X, y), 1))
        print("  the same wavelengths:", np.array_equal(ours.selected_, looped.selected_))
    (theirs,) = run_peer("nirs4all-aom==0.10.4", "aom_ridge_fit", X=spectra, y=y)
    compare("auto", seconds(lambda: make_recipe("auto").fit(spectra, y)), "AOM-Ridge", theirs)


if __name__ == "__main__":
    main()
