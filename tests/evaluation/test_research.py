"""Redundancy, the ceiling and a candidate's contribution, against the plain route."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import slow
from numpy.testing import assert_allclose
from samples import planted

import firm
from firm import Panel, combine
from firm.inference import mean_with_error

X, Y = planted(dates=40)
PANEL = Panel(X, Y, signals=list("abcd"))
C = np.corrcoef(slow.zscore(X).reshape(-1, 4).T)


def test_redundancy_by_hand():
    table = firm.redundancy(PANEL)
    others = C - np.eye(4)
    assert table["closest"].tolist() == ["abcd"[k] for k in others.argmax(axis=1)]
    assert_allclose(table["correlation"], others.max(axis=1))
    assert_allclose(table["explained"], 1 - 1 / np.diag(np.linalg.inv(C)), atol=1e-8)
    assert_allclose(table[["ic", "se"]], [mean_with_error(ic)[:2] for ic in slow.ic_matrix(X, Y).T])


def test_redundancy_with_an_opposite_a_late_and_a_constant_signal():
    late = np.where(np.arange(40)[:, None] < 30, np.nan, -X[:, :, 0])
    table = firm.redundancy(Panel(np.dstack([X[:, :, :2], late, np.ones(Y.shape)]), Y))
    assert_allclose(table["coverage"], [1, 1, 0.25, 1])
    assert table.loc[0, ["closest", "correlation"]].tolist() == [2, pytest.approx(-1)]
    assert table["explained"].isna().tolist() == [False, False, False, True]
    assert firm.redundancy(Panel(X[:, :, :1], Y))["closest"].isna().all()
    assert firm.redundancy(Panel(X[:, :, :2], Y))["closest"].tolist() == [1, 0]


@pytest.mark.parametrize("K", [2, 4])
def test_the_ceiling_by_hand(K):
    rho, c = slow.ic_matrix(X[:, :, :K], Y).mean(), (C[:K, :K].sum() - K) / (K * (K - 1))
    equal = slow.ic_matrix(slow.blend(X[:, :, :K], np.ones(K))[:, :, None], Y).mean()
    with_a_constant = np.dstack([X[:, :, :K], np.ones(Y.shape)])
    expected = [rho, c, K / (1 + (K - 1) * c), equal, rho / c**0.5]
    assert_allclose(firm.ceiling(Panel(with_a_constant, Y)), expected)


def test_one_signal_is_its_own_ceiling_and_unrelated_ones_have_none():
    alone = firm.ceiling(Panel(X[:, :, :1], Y))
    assert alone["ceiling"] == pytest.approx(alone["mean IC"])
    unrelated = combine.orth_symmetric(X)
    unrelated += 0.01 * unrelated.sum(axis=2, keepdims=True)
    found = firm.ceiling(Panel(unrelated, unrelated.sum(axis=2)))
    assert (found["mean correlation"] > 0, np.isnan(found["ceiling"])) == (True, True)


@pytest.mark.parametrize("method", ["pearson", "rank"])
def test_a_contribution_by_hand(method):
    new, y = X[12:, :, 0], Y[12:]
    without, whole = slow.blend(X[12:, :, 1:], np.ones(3)), slow.blend(X[12:], np.ones(4))
    residual = [x - np.polyval(np.polyfit(f, x, 1), f) for x, f in zip(new, without, strict=True)]

    def ic(a, b, method="pearson"):
        return slow.ic_matrix(np.array(a)[:, :, None], b, method)[:, 0]

    series = [ic(new, y, method), ic(new, without)]
    series += [ic(residual, y.argsort().argsort() if method == "rank" else y)]
    series += [ic(without, y, method), ic(whole, y, method)]
    estimates = map(mean_with_error, [*series, series[4] - series[3]])
    expected = [(e.mean, e.se, e.p_value, 28) for e in estimates]
    assert_allclose(firm.contribution(PANEL, "a", method=method), expected, atol=1e-9)


def test_a_flag_that_adds_nothing_has_no_residual_rank_ic():
    x, noise, own = np.random.default_rng(1).normal(size=(3, 120, 500))
    panel = Panel(np.dstack([x, -1.0 * (x + own > 2.3)]), 0.05 * x + noise, signals=["x", "flag"])
    residual = firm.contribution(panel, "flag", method="rank").loc["residual IC"]
    assert abs(residual["mean"]) < 3 * residual["se"]


def test_a_late_candidate_is_judged_on_its_own_dates():
    X, y = planted(dates=200)
    late = np.where(np.arange(200)[:, None, None] < [160, 0, 0, 0], np.nan, X)
    found = firm.contribution(Panel(late, y), 0)
    alone = firm.contribution(Panel(X[148:], y[148:]), 0)  # judged from date 160
    pd.testing.assert_frame_equal(found, alone)
    assert found["dates"].tolist() == [40] * 6


def test_a_contribution_counts_the_names_that_any_other_signal_covers():
    X, y = planted(gaps=0.2)
    without = firm.compare(Panel(X[:, :, 1:], y), []).table.loc["equal", "ic"]
    found = firm.contribution(Panel(X, y), 0).loc["composite without it", "mean"]
    assert found == pytest.approx(without)


def test_a_mostly_zero_signal_and_a_date_with_no_target_still_count():
    flag = np.tile(np.repeat([-1.0, 0, 1], 10), (40, 1))
    y = np.where(np.arange(40)[:, None] < 39, Y, np.nan)
    found = firm.ceiling(Panel(np.dstack([flag, X[:, :, 0]]), y))["mean correlation"]
    assert found == pytest.approx(slow.ic_matrix(flag[:, :, None], X[:, :, 0]).mean())


def test_too_many_signals_are_refused_at_once_and_redundancy_needs_no_moments():
    with pytest.raises(ValueError, match=r"3,000 signals on 300 dates.*past the limit"):
        firm.compare(Panel(np.ones((300, 10, 3000)), np.ones((300, 10))))
    panel = Panel(*planted(dates=200, names=50, signals=200))
    tracemalloc.start()
    firm.redundancy(panel)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 200 * 200**2 * 8 / 2  # half of one covariance matrix for each date
