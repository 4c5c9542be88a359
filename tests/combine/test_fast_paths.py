"""Each function of the blender equals the plain library route, on random panels with gaps."""

import numpy as np
import pandas as pd
import pytest
import slow
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from samples import panels, planted, same

from firm import combine
from firm.combine.krylov import small_basis
from firm.combine.solvers import ridge_path


@given(panels)
def test_zscore(panel):
    X, y = panel
    same(combine.zscore(X), slow.zscore(X))
    same(combine.zscore(y), slow.zscore(y))
    same(combine.zscore(y[0]), slow.zscore(y)[0])


@pytest.mark.parametrize("method", ["pearson", "rank"])
@given(panel=panels)
def test_ics(panel, method):
    X, y = (values.round(1) for values in panel)  # rounding makes ties
    expected = slow.ic_matrix(X, y, method)
    same(combine.ic_matrix(X, y, method), expected)
    same(combine.ic_series(X[:, :, 0], y, method), expected[:, 0])


@given(panels)
def test_blend(panel):
    X, _ = panel
    w = np.random.default_rng(0).normal(size=X.shape[::2])
    same(combine.blend(X, w), slow.blend(X, w))
    same(combine.blend(X, w[0]), slow.blend(X, w[0]))
    same(combine.blend(X[0], w[0]), slow.blend(X, w)[0])


@given(panels, st.sampled_from([0.001, 0.05, 2]))
def test_regressions(panel, alpha):
    rows = slow.rows(*panel)
    same(combine.ridge(*panel, alpha), slow.ridge(*rows, alpha))
    same(combine.lasso(*panel, alpha), slow.lasso(*rows, alpha), atol=1e-6)
    same(combine.ridge(*panel, 0), slow.ols(*rows))
    same(combine.lasso(*panel, 0), slow.ols(*rows))
    same(combine.nnls(*rows), slow.nnls(*rows))


@given(panels)
def test_stack(panel):
    X, y = panel
    [(_, test)] = folds = combine.time_folds(len(y), 1)
    same(combine.stack(X, y, folds), slow.unit(slow.nnls(*slow.rows(X[test], y[test]))))


@given(panels)
def test_orthogonalisers(panel):
    X, _ = panel
    same(combine.orth_sequential(X), slow.orthogonalise(X, slow.gram_schmidt))
    same(combine.orth_symmetric(X), slow.orthogonalise(X, slow.polar))


def test_gram_schmidt_on_nearly_repeated_signals():
    X, _ = planted(dates=2)
    X[:, :, 1] = X[:, :, 0] + 1e-3 * X[:, :, 1]
    same(combine.orth_sequential(X), slow.orthogonalise(X, slow.gram_schmidt), atol=1e-6)


@given(panels, st.booleans())
def test_residuals(panel, fixed):
    B, x = panel[0][:, :, :2], panel[1]
    for t, residuals in enumerate(combine.residualise_on(x, B[0] if fixed else B)):
        exposures = pd.DataFrame(B[0 if fixed else t]).assign(constant=1.0)
        fit = sm.OLS(pd.Series(x[t]), exposures, missing="drop").fit()
        same(residuals, fit.resid.reindex(exposures.index))


@given(st.integers(0, 1000), st.integers(2, 8), st.sampled_from([None, 0, 0.3, 1]))
def test_max_icir_and_its_estimated_shrinkage(seed, signals, shrink):
    ic = slow.ic_matrix(*planted(seed, signals=signals))
    ic[seed % 24, 0] = np.nan
    same(combine.max_icir(ic, shrink), slow.max_icir(np.nan_to_num(ic), shrink))


def test_max_icir_waits_for_a_late_starter():
    ic = slow.ic_matrix(*planted())
    ic[:-3, 3] = np.nan
    same(combine.max_icir(ic), [*slow.max_icir(ic[:, :3]), 0])


@pytest.mark.parametrize("themes", [0, 5, 150])
def test_ridge_for_many_signals_equals_a_plain_solve(themes):
    """With 150 themes no small basis will do."""
    rng, alphas = np.random.default_rng(0), [100, 1, 0.001]
    Z = rng.normal(size=(4000, 240)) + rng.normal(size=(4000, themes)) @ rng.normal(
        size=(themes, 240)
    )
    Z[:, 7], Z[:, 9] = 0, Z[:, 8]
    C, rho = Z.T @ Z / 4000 / (1 + themes), rng.normal(size=4000) @ Z / 4000
    plain = [np.linalg.solve(C + alpha * np.eye(240), rho) for alpha in alphas]
    np.testing.assert_allclose(ridge_path(C, rho, alphas), plain, atol=1e-9)
    assert (small_basis(C, rho, 0.001) is None) == (themes == 150)
