import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import cholesky, solve_triangular

from chemometrics.regression.cholesky import require_c_ints, whiten_in_place


@pytest.mark.parametrize(("precision", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-11)])
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 7, 20), (4, 30, 9)])
def test_it_gives_what_scipy_gives(precision, tolerance, shape):
    rows = np.random.default_rng(0).normal(size=shape)
    expected = [
        solve_triangular(
            cholesky(one @ one.T + 0.5 * np.eye(len(one)), lower=True), one, lower=True
        )
        for one in rows
    ]
    whitened = rows.astype(precision)
    assert whiten_in_place(whitened, 0.5).all()
    assert_allclose(whitened, expected, atol=tolerance)


def test_a_matrix_that_cannot_be_factored_is_left_as_it_was():
    rows = np.array([np.ones((2, 3)), 2 * np.eye(2, 3)])
    assert list(whiten_in_place(rows, -0.1)) == [False, True]
    assert_array_equal(rows[0], 1)


@pytest.mark.parametrize("size", ["int64_t *", "long *", "int"])
def test_a_lapack_with_other_integers_is_refused(size):
    with pytest.raises(ImportError, match="dpotrf"):
        require_c_ints("dpotrf", f"void (char *, {size}, double *, int *, int *)")
