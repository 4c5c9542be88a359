"""Awkward signals: constant, tied, huge, missing, repeated."""

import numpy as np
import pytest
import slow
from numpy.testing import assert_allclose, assert_array_equal
from samples import planted

import firm
from firm import combine, rules

METHODS = ["pearson", "rank"]
ORTHOGONALISERS = [combine.orth_sequential, combine.orth_symmetric]
UNITS = [(1e-150, 0), (1e-12, 0), (1e12, 0), (1e150, 0), (1, 1e8), (1e-3, -1e5)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "constant",
    [[0.1] * 7, [0] * 7, [1e12 / 3] * 7, [-1e-30] * 7, [0.1 + 0.2] + [0.3] * 6],
    ids=["tenth", "zero", "huge", "tiny", "but for rounding"],
)
def test_a_constant_scores_zero_and_has_no_ic(constant, method):
    assert_array_equal(combine.zscore(constant), 0)
    assert np.isnan(combine.ic_series(constant, np.arange(7), method))
    assert np.isnan(combine.ic_series(np.arange(7), constant, method))


def test_a_signal_that_varies_only_where_the_target_is_missing_has_no_ic():
    X, y = np.reshape([0.1, 0.1, 0.1, 0.1, 5], (1, 5, 1)), [[1, 3, 2, 7, np.nan]]
    assert np.isnan(firm.Panel(X, y).moments.ic)
    for method in METHODS:
        assert np.isnan(combine.ic_matrix(X, y, method))


@pytest.mark.parametrize(("scale", "offset"), UNITS)
def test_units_and_offsets_change_nothing(scale, offset):
    X, y = planted(gaps=0.1)
    other = X.copy()
    other[:, :, 0] = X[:, :, 0] * scale + offset
    for function in [
        lambda X: combine.ic_matrix(X, y),
        lambda X: combine.ic_matrix(X, y, "rank"),
        lambda X: combine.blend(X, [0.4, 0.3, 0.2, 0.1]),
        lambda X: combine.ridge(X, y, 0.1),
        lambda X: combine.residualise_on(y, X),
        lambda X: combine.zscore(combine.residualise_on(X[:, :, 0], X[:, :, 1:])),
        *ORTHOGONALISERS,
    ]:
        assert_allclose(function(other), function(X), atol=1e-6)


def test_ties_share_their_mean_rank():
    ic = combine.ic_series([1, 1, 1, 2, 3, 7, 4], [4, 3, 2, 2, 4, 3, 1], "rank")
    assert_allclose(ic, -0.1904848294, atol=1e-10)


def test_a_pair_with_a_gap_is_dropped_before_ranking():
    assert_allclose(combine.ic_series([1, 2, 3, np.nan, 4], [1, 2, 3, 10, 4], "rank"), 1)
    assert_allclose(combine.ic_series([1, 2, np.nan, 3, 4], [1, 2, 2.5, 3, 4], "rank"), 1)


@pytest.mark.parametrize("method", METHODS)
def test_a_signal_with_three_values_has_an_ordinary_ic(method):
    X, y = planted()
    X = np.round(slow.zscore(X)).clip(-1, 1)
    assert_allclose(combine.ic_matrix(X, y, method), slow.ic_matrix(X, y, method), atol=1e-12)


def test_infinite_values_are_missing_and_counted():
    def with_holes(high, low):
        X, y = planted()
        X[3, 0, 0], X[15, 1, 2], y[16, 2] = high, low, high
        return firm.Panel(X, y)

    infinite, missing = with_holes(np.inf, -np.inf), with_holes(np.nan, np.nan)
    assert infinite.summary()["infinite values, counted as missing"] == 3
    assert_array_equal(firm.compare(infinite).ic, firm.compare(missing).ic)
    for method in METHODS:
        expected = slow.ic_matrix(missing.X, missing.y, method)
        assert_allclose(combine.ic_matrix(infinite.X, infinite.y, method), expected, atol=1e-12)


def test_every_name_with_any_signal_gets_a_composite():
    X, _ = planted(dates=2, names=300, signals=40)
    X[np.random.default_rng(1).random(X.shape) < 0.05] = np.nan
    X[:, 0] = np.nan
    assert np.isfinite(X).all(axis=2).mean() < 0.2
    scores = combine.blend(X, combine.equal(40))
    assert np.isnan(scores[:, 0]).all()
    assert np.isfinite(scores[:, 1:]).all()


def test_a_ragged_panel_is_used_where_present_and_reported():
    X, y = planted()
    X[:10, 0], y[:10, 0] = np.nan, np.nan  # lists late
    X[21:, 1], y[20:, 1] = np.nan, np.nan  # delists, and its last return is never known
    X[:8, :, 3] = np.nan  # a signal that starts late
    X[18, 2:], y[18, 2:] = np.nan, np.nan  # a date with two names
    panel = firm.Panel(X, y)
    summary = panel.summary()
    assert summary["dates left out: too few names, or nothing varies"] == 1
    assert summary["name-dates with a signal but no target"] == 1
    assert summary["name-dates used"] == 23 * 30 - 10 - 4
    assert summary["missing signal values, counted as neutral"] == 8 * 29
    assert summary["signal-dates with no IC: absent or constant"] == 8

    result = firm.compare(panel, min_history=5)
    assert result.ic.index.tolist() == [t for t in range(5, 24) if t != 18]
    assert result.ic.notna().all(axis=None)
    assert result.weights["ols"].loc[8, 3] == 0 != result.weights["ols"].loc[9, 3]
    scores = result.composite("ols").loc[20].to_numpy()
    assert np.isfinite(scores[1])
    assert result.ic.loc[20, "ols"] == pytest.approx(slow.correlation(scores, y[20]))


def test_a_signal_that_has_left_the_rolling_window_gets_exactly_no_weight():
    X, y = planted()
    X[8:, :, 0] = np.nan
    labels = ["ols", "ridge", "max_icir"]
    result = firm.compare(firm.Panel(X, y), labels, min_history=6, window=6)
    for label in labels:
        assert_array_equal(result.weights[label].loc[14:, 0], 0)


def test_copies_of_a_signal_share_its_regression_weight():
    X, y = planted(signals=2)
    twice = X[:, :, [0, 1, 0]]
    assert_allclose(combine.ridge(twice, y, 0), combine.ridge(X, y, 0)[[0, 1, 0]] / [2, 1, 2])
    w = combine.lasso(twice, y, 0.01)
    assert_allclose([w[0] + w[2], w[1]], combine.lasso(X, y, 0.01), atol=1e-6)


def test_orthogonalising_copies_gives_the_documented_answer():
    X = planted(signals=2)[0][0][:, [0, 1, 0]]
    with pytest.warns(UserWarning, match="duplicates or combinations"):
        Q = combine.orth_sequential(X)
    assert_allclose(Q.var(axis=0), [1, 1, 0])
    with pytest.warns(UserWarning, match="duplicates or combinations"):
        Q = combine.orth_symmetric(X)
    assert_allclose(Q[:, 0], Q[:, 2])
    assert_allclose(Q.var(axis=0), [0.5, 1, 0.5])


@pytest.mark.parametrize("method", ORTHOGONALISERS)
def test_five_names_hold_only_four_uncorrelated_signals(method):
    with pytest.warns(UserWarning, match="no more names than signals"):
        Q = method(planted(names=5, signals=9)[0])
    assert_allclose(Q.var(axis=1).sum(axis=1), 4)


def test_regression_on_fewer_rows_than_signals_gives_the_shortest_answer():
    X, y = planted(dates=1, names=5, signals=9)
    Z, target = slow.rows(X, y)
    assert_allclose(combine.ridge(X, y, 0), np.linalg.pinv(Z, rtol=1e-9) @ target)


@pytest.mark.parametrize(
    ("names", "columns"), [(30, [0, 1, 0]), (5, range(9)), (30, [0])], ids=["copy", "wide", "one"]
)
def test_every_rule_gives_finite_weights_on_a_degenerate_panel(names, columns):
    X, y = planted(names=names, signals=9)
    result = firm.compare(firm.Panel(X[:, :, columns], y))
    for weights in result.weights.values():
        assert weights.abs().sum(axis=1).between(0.1, 1 + 1e-9).all()


def test_exposures_that_explain_everything_leave_exactly_zero():
    industry = np.arange(30) % 3
    assert_array_equal(combine.residualise_on(0.1 * industry, np.eye(3)[industry]), 0)


def test_unshrunk_max_icir_needs_more_dates_than_signals():
    ic = combine.ic_matrix(*planted(signals=8))
    with pytest.raises(firm.CannotFit, match="8 signals cannot be inverted from 8 dates: shrink"):
        combine.max_icir(ic[:8], shrink=0)
    with pytest.raises(firm.CannotFit, match=r"repeat others.*shrink"):
        combine.max_icir(ic[:, [0, 1, 0]], shrink=0)
    assert_allclose(combine.max_icir(ic[:9], shrink=0), slow.max_icir(ic[:9], 0))


def test_a_rule_that_cannot_be_fitted_says_why_and_the_others_run():
    chosen = {"unshrunk": rules.MaxICIR(shrink=0), "ic": "ic"}
    table = firm.compare(firm.Panel(*planted(signals=8)), chosen, min_history=6, window=8).table
    assert table["dates"].to_dict() == {"equal": 18, "unshrunk": 0, "ic": 18}
    assert "shrink it" in table.loc["unshrunk", "note"]
    assert np.isnan(table.loc["unshrunk", "ic"])


def test_with_no_positive_ic_the_weights_are_equal():
    assert_allclose(combine.ic_weights([-0.1, 0, np.nan, -0.02]), 0.25)
    X, y = planted(names=200, signals=2)
    assert_allclose(firm.compare(firm.Panel(-X, y), ["ic"]).weights["ic"], 0.5)
