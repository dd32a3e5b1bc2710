"""Photograph features, the SVM search and the networks: `python -m benchmarks.companions DATA`."""

import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage import color, filters
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR

from benchmarks.common import compare, seconds
from chemometrics import GABPRegressor, SVMRegressor
from chemometrics.arrays import Floats
from chemometrics.companions import leaves
from chemometrics.companions.backprop import RATE, Batch, Scaling
from chemometrics.parallel import one_blas_thread
from chemometrics.progress import silent
from chemometrics.regression import svm
from chemometrics.regression.pls import interleaved_folds
from nirapp.tasks.load import load

TABLES = {
    "weather_cornsoy": ("corn", "year rain0 temp5 rain6 temp6 rain7 temp7 rain8 temp8"),
    "sugarcane_pol_trial": ("pol", "potassium nitrogen stalk_weight cane_yield leaf_n leaf_k"),
}


def direct_features(image: leaves.Image) -> object:
    smooth = np.dstack([filters.median(image[..., c], np.ones((3, 3))) for c in range(3)])
    lab, grey = color.rgb2lab(smooth), color.rgb2gray(smooth)
    distance = np.linalg.norm((lab - np.median(lab[0], axis=0)) * [0.25, 1, 1], axis=2)
    mask = ndimage.binary_fill_holes(distance > filters.threshold_otsu(distance))
    inner = ndimage.binary_erosion(mask, np.ones((3, 3)))
    counts = np.histogram2d(grey[inner], filters.sobel(grey)[inner], 16)[0]
    return (
        smooth[mask].mean(axis=0),
        lab[mask].mean(axis=0),
        leaves.texture_features(counts / counts.sum()),
    )


def looped(X: Floats, y: Floats, sizes: list[list[int]], epochs: int) -> None:
    options = {"learning_rate_init": RATE, "batch_size": len(y), "n_iter_no_change": epochs}
    with warnings.catch_warnings(action="ignore"), one_blas_thread():
        for hidden in sizes:
            MLPRegressor(
                hidden_layer_sizes=hidden, activation="logistic", max_iter=epochs, **options
            ).fit(X, y)


def time_networks(X: Floats, y: Floats) -> None:
    rng = np.random.default_rng(0)
    inputs, target = Scaling.of(X, y).apply(X, y)
    sizes = rng.integers(4, 21, (60, 2)).tolist()
    with one_blas_thread():
        ours = seconds(
            lambda: Batch(X.shape[1], sizes, rng).train(inputs, target, 500, 0, silent), 1
        )
    compare(
        "  60 networks, 500 epochs",
        ours,
        "MLPRegressor",
        seconds(partial(looped, inputs, target, sizes, 500), 1),
    )
    ours = seconds(partial(GABPRegressor(random_state=0).fit, X, y), 3)
    # The peer is spared the genetic search, which our time includes.
    compare(
        "  GA-BP, 1,000 epochs",
        ours,
        "MLPRegressor",
        seconds(partial(looped, inputs, target, [[10]], 1000), 3),
    )


def time_svm(X: Floats, y: Floats) -> None:
    ours, values = SVMRegressor(), 2**svm.GRID
    folds = PredefinedSplit(interleaved_folds(y, svm.FOLDS))
    grid = GridSearchCV(
        SVR(epsilon=svm.EPSILON),
        {"C": values, "gamma": values},
        cv=folds,
        scoring="neg_mean_squared_error",
    )
    scaled = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    theirs = seconds(partial(grid.fit, scaled, (y - y.mean()) / y.std()), 1)
    compare("  SVM search", seconds(partial(ours.fit, X, y), 3), "GridSearchCV", theirs)
    print(
        f"  its cross-validated RMSE is {np.sqrt(ours.error_ / -grid.best_score_):.4f}× the "
        f"grid's best",
        flush=True,
    )


def main() -> None:
    folder = Path(sys.argv[1])
    image = np.asarray(Image.open(folder / "leaf_photos/sev_leaf.jpg").resize((2592, 1944)))
    ours = seconds(partial(leaves.leaf_features, image), 3)
    compare("Photograph", ours, "direct scikit-image", seconds(partial(direct_features, image), 1))
    for name, (target, predictors) in TABLES.items():
        table = load(folder / name / "data.csv").with_predictors(predictors.split())
        print(name)
        time_networks(table.values, table.numbers(target))
        time_svm(table.values, table.numbers(target))


if __name__ == "__main__":
    main()
