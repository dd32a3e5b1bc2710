import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from chemometrics import SPA
from tests.support.spectra import mixtures, textbook_spa


@pytest.mark.parametrize("shape", [(45, 60), (120, 25), (30, 8)])
def test_it_chooses_what_the_textbook_loop_does(shape):
    X, y = mixtures(*shape, seed=shape[0])
    error, chain = textbook_spa(X, y, min(12, shape[0] // 3, shape[1]))
    spa = SPA(max_variables=12).fit(X, y)
    assert list(spa.get_support(indices=True)) == chain
    assert spa.errors_.min() == pytest.approx(error, rel=1e-8)


def test_its_error_is_that_of_leaving_each_sample_out():
    X, y = mixtures(30, 20)
    spa = SPA().fit(X, y)
    predicted = cross_val_predict(LinearRegression(), spa.transform(X), y, cv=LeaveOneOut())
    assert spa.errors_.min() == pytest.approx(np.sqrt(np.mean((predicted - y) ** 2)), rel=1e-8)


def test_constant_and_repeated_columns_are_not_chosen():
    X, y = mixtures(60, 5)
    chosen = SPA().fit_transform(np.c_[np.ones(60), X, X], y)
    assert np.linalg.matrix_rank(chosen - chosen.mean(axis=0)) == chosen.shape[1]
