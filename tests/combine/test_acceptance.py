"""What any blender must do: the acceptance tests of lesson 14.8."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import planted
from scipy.stats import ortho_group

import firm
from firm import combine

GOOD, WEAK, NOISE = range(3)


@pytest.fixture
def panel():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 200, 3))
    return X, X @ [0.3, 0.1, 0] + rng.normal(size=(60, 200))


@pytest.fixture
def one_date():
    return planted(names=200)[0][0]


def test_the_interface_has_its_sixteen_functions():
    names = """zscore ic_series ic_matrix equal blend ic_weights max_icir toward_equal ridge lasso
        nnls stack time_folds orth_sequential orth_symmetric residualise_on"""
    assert all(callable(getattr(combine, name)) for name in names.split())
    assert firm.stack is combine.stack


def test_zscores_by_hand():
    assert_allclose(combine.zscore([[1, 1, 5, 5], [0, 0, 0, 4]])[0], [-1, -1, 1, 1])
    assert_allclose(combine.zscore([0, 0, 0, 4]), np.array([-1, -1, -1, 3]) / np.sqrt(3))


def test_ics_by_hand():
    y = [[2, 4, 6], [3, 2, 1], [1, 3, 2]]
    assert_allclose(combine.ic_series([[1, 2, 3]] * 3, y), [1, -1, 0.5])


def test_weights_by_hand():
    assert_allclose(combine.equal(4), [0.25] * 4)
    assert_allclose(combine.ic_weights([[0.02, 0.01, -0.5], [0.04, np.nan, 0.1]]), [0.75, 0.25, 0])
    assert_allclose(combine.toward_equal([0.3, -0.1], 0.2), [0.7, -0.1])


def test_the_good_signal_earns_the_largest_ic_weight(panel):
    w = combine.ic_weights(combine.ic_matrix(*panel))
    assert w[GOOD] > w[WEAK] > w[NOISE] >= 0
    assert w.sum() == pytest.approx(1)


def test_diagonal_max_icir_is_mean_over_variance(panel):
    ic = combine.ic_matrix(*panel)
    expected = ic.mean(axis=0) / ic.var(axis=0)
    assert_allclose(combine.max_icir(ic, shrink=1), expected / np.abs(expected).sum())


def test_ridge_shrinks(panel):
    sizes = [np.linalg.norm(combine.ridge(*panel, alpha)) for alpha in (0, 0.1, 1, 10)]
    assert (np.diff(sizes) < 0).all()


def test_lasso_drops_the_noise_signal(panel):
    w = combine.lasso(*panel, alpha=0.04)
    assert w[GOOD] > w[WEAK] > w[NOISE] == 0


def test_nnls_by_hand():
    # Unconstrained, the answer is (2, -1). With the second held at 0, the first is a mean.
    assert_allclose(combine.nnls([[1, 0], [1, 1]], [2, 1]), [1.5, 0])


def test_the_stack_picks_the_informative_base(panel):
    X, y = panel
    w = combine.stack(X[:, :, [NOISE, GOOD]], y, combine.time_folds(60, 4))
    assert w[1] > 0.9
    assert w.min() >= 0
    assert w.sum() == pytest.approx(1)


@pytest.mark.parametrize("method", [combine.orth_sequential, combine.orth_symmetric])
def test_orthogonalised_signals_are_orthonormal(one_date, method):
    Q = method(one_date)
    assert_allclose(Q.T @ Q / len(Q), np.eye(4), atol=1e-12)
    assert_allclose(Q.mean(axis=0), 0, atol=1e-12)


def test_the_symmetric_set_is_closest_to_the_originals(one_date):
    Z, Q = combine.zscore(one_date[None])[0], combine.orth_symmetric(one_date)
    rivals = [combine.orth_sequential(one_date), *(Q @ ortho_group.rvs(4, 50, random_state=0))]
    assert np.linalg.norm(Q - Z) < min(np.linalg.norm(rival - Z) for rival in rivals)


def test_the_sequential_set_keeps_its_first_signal(one_date):
    assert_allclose(combine.orth_sequential(one_date)[:, 0], combine.zscore(one_date[:, 0]))
