import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from chemometrics import SPA, make_recipe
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


def test_as_published_it_uses_the_count_at_the_minimum_that_it_marks():
    X, y = mixtures(40, 60)
    spa = make_recipe("spa(published=1)+pls").fit(X, y)[0]
    error, chain = textbook_spa(X, y, 38)
    assert (list(spa.selected_), spa.errors_.min()) == (chain, pytest.approx(error, rel=1e-5))
    assert list(spa.plots_[0].series[1].x) == [len(chain)]


def test_before_an_elm_it_also_chooses_from_the_derivatives():
    X, y = mixtures(60, 80)
    recipe = make_recipe("snv+spa+elm").fit(X, y)
    errors, chosen = recipe["spa"].plots_
    counts = [len(group.columns) for group in recipe["elm"].groups_]
    assert [len(one.x) for one in chosen.series[1:]] == counts
    assert (len(counts), errors.series[-1].x[0]) == (4, counts[0])
    assert make_recipe("spa(max_variables=9)+elm").fit(X, y)[-1].n_features_in_ <= 9
