"""The rule net: what it may know, how it counts its chances, and what it learns."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import planted
from scipy.special import ndtr
from sklearn.linear_model import LinearRegression

import firm
from firm import rules
from firm.evaluation.pacing import persistence
from firm.rules.costed import HEAD_START, chances, lasting_share
from firm.trading import Costs

TODAY = 21
CHOSEN = ["net", "ridge", LinearRegression()]


def returns_of(X, y):
    return X, 0.05 * y


def run(X, y, horizon=1, chosen=CHOSEN, **settings):
    terms = {"costs": Costs(0.02), "capital": 1e8, "periods_per_year": 12, "returns": y}
    return firm.compare(firm.Panel(X, y, horizon), chosen, 5, **terms | settings)


@pytest.mark.parametrize("settings", [{}, {"window": 4, "refit_every": 3}, {"cap": 0.06}])
@pytest.mark.parametrize("horizon", [1, 3])
def test_the_future_changes_no_weight_rate_or_position(horizon, settings):
    X, y = returns_of(*planted(dates=28, gaps=0.05))
    before = run(X, y, horizon, **settings)
    other_X, other_y = returns_of(*planted(seed=1, dates=28, gaps=0.05))
    for new_X, new_y in [(other_X * 1e6, -3 * other_y), (other_X, other_y * np.nan)]:
        X[TODAY + 1 :] = new_X[TODAY + 1 :]
        y[TODAY - horizon + 1 :] = new_y[TODAY - horizon + 1 :]
        after = run(X, y, horizon, **settings)
        assert_array_equal(after.weights["net"].loc[:TODAY], before.weights["net"].loc[:TODAY])
        assert_array_equal(after.rates.loc[:TODAY], before.rates.loc[:TODAY])
        for rule in before.table.index:
            assert_allclose(after.book(rule).loc[:TODAY], before.book(rule).loc[:TODAY], atol=1e-15)
            assert not after.book(rule).equals(before.book(rule))


@pytest.mark.parametrize("horizon", [1, 3])
def test_the_newest_known_return_does_count(horizon):
    X, y = returns_of(*planted(dates=28))
    flipped = y.copy()
    flipped[TODAY - horizon] *= -3
    before, after = (run(X, y, horizon, ["net"], returns=r).rates["net"] for r in (y, flipped))
    assert (after != before).idxmax() == TODAY


def test_net_is_the_same_whatever_runs_beside_it():
    X, y = returns_of(*planted(dates=40, gaps=0.05))
    alone, beside = (run(X, y, 1, chosen, refit_every=4) for chosen in (["net"], None))
    assert_allclose(alone.book("net"), beside.book("net"), atol=1e-12)
    assert_allclose(alone.blend("net").weights, beside.blend("net").weights)


def test_the_chances_are_near_the_normal_posterior():
    record = np.random.default_rng(0).normal(size=(300, 2)) * [0.01, 0.03]
    for gap in [-1, 0, 1.5]:  # standard errors
        z = (record - record.mean(axis=0)) / record.std(axis=0)
        z[:, 1] += gap * np.std(z[:, 1] - z[:, 0]) / 300**0.5
        first, second = chances(z * [0.01, 0.03])[-1]
        assert second / (second + first / HEAD_START) == pytest.approx(ndtr(gap), abs=0.08)
    assert chances(record)[0].tolist() == [1, 0]
    assert_array_equal(chances(record[:100]), chances(record)[:101])


def test_the_lasting_share_is_the_sum_over_a_trades_life():
    ages = np.arange(2000)
    assert lasting_share(0.1, 0.8) == pytest.approx(np.sum(0.1 * 0.9**ages * 0.8**ages))


def test_persistence_finds_the_planted_speeds():
    found = persistence(firm.synthmkt.tradable(own_noise=[1]).panel.X)
    assert len(found) == 181
    assert_allclose(found[-1], [0.1, 0.6, 0.9, 0.98], atol=0.015)


def test_dearer_trading_brings_slower_signals_and_less_turnover():
    def chosen(seed, spread):
        panel = firm.synthmkt.tradable(seed, names=100).panel
        result = firm.compare(panel, "net", 60, costs=Costs(spread, 0, 0), periods_per_year=12)
        return result.weights["net"].iloc[:, :3].mean(axis=None), *result.table.loc["net", columns]

    columns = ["rate", "turnover"]
    for seed in range(10_000, 10_004):
        assert (np.array(chosen(seed, 0.012)) < 0.8 * np.array(chosen(seed, 0))).all()


def test_other_bases_are_followed():
    X, y = returns_of(*planted())
    own = rules.Net(lambda past: pd.Series([1.0, 0, 0, 0]))
    assert (run(X, y, 1, [own]).weights[own].iloc[:, 1:] == 0).all(axis=None)
    with pytest.raises(ValueError, match="give it straight to compare"):
        run(X, y, 1, [rules.Stack(["net"])])
