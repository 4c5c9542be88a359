"""Rewriting what is unknown on a date changes no weight or composite up to that date."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from samples import planted
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

import firm
from firm import rules

TODAY = 13


def own_rule(past):
    products = np.nansum(past.X * past.y[:, :, None], axis=(0, 1))
    return products / 100 + np.nan_to_num(past.ic[-1])


RULES = rules.BY_NAME | {
    "own": own_rule,
    "nested": rules.Stack([own_rule, rules.Ridge()]),
    "linear": LinearRegression(),
    "tree": DecisionTreeRegressor(max_depth=2, random_state=0),
}


def rewritten(horizon):
    """Yield the panel with other futures: other numbers, no targets, and nothing at all."""
    other_X, other_y = planted(seed=1, dates=18, gaps=0.3)
    no_X, no_y = np.full_like(other_X, np.nan), np.full_like(other_y, np.nan)
    for new_X, new_y in [(other_X * 1e6, -other_y), (other_X, no_y), (no_X, no_y)]:
        X, y = planted(dates=18, gaps=0.1)
        X[TODAY + 1 :] = new_X[TODAY + 1 :]
        y[TODAY - horizon + 1 :] = new_y[TODAY - horizon + 1 :]
        yield X, y


@pytest.mark.parametrize("window", [None, 4])
@pytest.mark.parametrize("horizon", [1, 3])
@pytest.mark.parametrize("name", RULES)
def test_the_future_changes_nothing(name, horizon, window):
    def run(X, y):
        return firm.compare(firm.Panel(X, y, horizon), {name: RULES[name]}, 5, window)

    before = run(*planted(dates=18, gaps=0.1))
    assert before.composite(name).loc[TODAY].notna().any()
    for X, y in rewritten(horizon):
        after = run(X, y)
        assert not after.composite(name).equals(before.composite(name))
        assert_array_equal(after.composite(name).loc[:TODAY], before.composite(name).loc[:TODAY])
        if name in before.weights:
            assert_array_equal(after.weights[name].loc[:TODAY], before.weights[name].loc[:TODAY])


@pytest.mark.parametrize("horizon", [1, 3])
def test_the_newest_known_target_does_count(horizon):
    X, y = planted()
    before = firm.compare(firm.Panel(X, y, horizon), ["ols"], 5).weights["ols"]
    y[TODAY - horizon] *= -1
    after = firm.compare(firm.Panel(X, y, horizon), ["ols"], 5).weights["ols"]
    assert (after != before).any(axis=1).idxmax() == TODAY


def test_a_panel_keeps_its_own_copy():
    X, y = planted()
    panel = firm.Panel(X, y)
    X[:], y[:] = 0, 0
    np.testing.assert_equal((panel.X, panel.y), planted())
    with pytest.raises(ValueError, match="read-only"):
        panel.y[0] = 0


@pytest.mark.parametrize("horizon", [1, 3])
@pytest.mark.parametrize("name", ["regime", "adaptive"])
def test_nor_on_a_history_long_enough_to_find_regimes(name, horizon):
    whole = firm.synthmkt.switching(1, names=60, months=60).panel.replace(horizon=horizon)
    X, y = whole.X.copy(), whole.y.copy()
    X[46:], y[46 - horizon :] = np.cos(X[46:]), -y[46 - horizon :]
    before, after = (
        firm.compare(p, [name], 30).weights[name] for p in [whole, whole.replace(X=X, y=y)]
    )
    assert (after != before).any(axis=1).idxmax() == 46


@pytest.mark.parametrize("costs", [None, firm.trading.Costs(impact=0)])
def test_a_later_target_that_takes_longer_changes_nothing_before_it(costs):
    """Twenty trading days cover one month end, until a February has fewer."""
    rng, days = np.random.default_rng(0), pd.bdate_range("2010-01-01", "2015-12-31")
    days = days[~((days >= "2015-02-10") & (days <= "2015-02-16"))]
    prices = pd.DataFrame(np.exp(0.01 * rng.normal(size=(len(days), 30)).cumsum(axis=0)), days)
    ends = days.to_series().groupby(days.to_period("M")).last().to_numpy()
    signals = {k: pd.DataFrame(rng.normal(size=(len(ends), 30)), ends) for k in "abc"}

    def compared(until):
        known = {k: frame[:until] for k, frame in signals.items()}
        panel = firm.Panel.from_wide(known, prices[:until], 20, target_kind="prices")
        return firm.compare(panel, ["ic", "adaptive"], costs=costs)

    early, whole = compared("2014-12-31"), compared("2015-12-31")
    assert (early.panel.horizon, whole.panel.horizon) == (1, 2)
    for rule in ["ic", "adaptive"]:
        pd.testing.assert_frame_equal(early.book(rule), whole.book(rule)[:"2014-12-31"])

    seen = {}
    firm.compare(whole.panel, [lambda past: seen.setdefault(past._today, len(past.y)) * np.ones(3)])
    for today, count in seen.items():
        assert days[days.get_loc(ends[count - 1]) + 20] <= ends[today]


class Remembers:
    """A student's rule that learns as it goes, and hands back the same array every time."""

    def __init__(self):
        self.w = np.ones(4)

    def __call__(self, past):
        self.w += np.nansum(past.ic[-1:], axis=0)
        return self.w


class RemembersAsARidge(rules.Ridge):
    def candidates(self, past):
        return super().candidates(past) + vars(self).setdefault("own", Remembers())(past)


@pytest.mark.parametrize(
    "make", [Remembers, RemembersAsARidge, lambda: rules.Stack([Remembers(), "ols"])]
)
def test_nor_for_a_rule_of_your_own_that_keeps_state(make):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 30, 4)), rng.normal(size=(40, 30))
    other = np.vstack([y[:25], X[25:, :, 0]])
    a, b = (firm.compare(firm.Panel(X, t), {"own": make()}).weights["own"] for t in (y, other))
    assert a.loc[:25].equals(b.loc[:25])
    assert not a.equals(b)
