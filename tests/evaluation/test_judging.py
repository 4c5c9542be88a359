"""Rules are fitted to what judges them, and a dead feed does not become today's book."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import planted

import firm


def test_rules_judged_by_rank_are_fitted_to_ranks():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 500, 4))
    # The first signal raises volatility, and so the mean of a lognormal, but not its median.
    volatility = 0.6 * np.exp(0.5 * X[:, :, 0])
    y = np.exp(volatility * (rng.normal(size=(100, 500)) + 0.06 * X[:, :, 1])) - 1
    panel = firm.Panel(X, y)
    result = firm.compare(panel, ["adaptive"], 24, method="rank")
    ranked = firm.compare(panel.replace(y=y.argsort().argsort()), ["adaptive"], 24)
    assert_allclose(result.weights["adaptive"], ranked.weights["adaptive"], atol=1e-9)
    gain = result.gain("adaptive")
    assert gain.mean > 2 * gain.se
    assert result.panel is panel


def compared(spoil):
    X, y = planted(dates=30, signals=3)
    spoil(X)
    return firm.compare(firm.Panel(X, y, signals=list("abc")), ["ic"])


@pytest.mark.parametrize(
    ("where", "value", "says"),
    [
        (np.s_[-1, :, 1:], np.nan, "'b' covers 0 names where it had 30, and 'c' covers 0"),
        (np.s_[-9:, :, 1], np.nan, "'b' covers 0 names"),
        (np.s_[-1, 5:, 1], np.nan, "'b' covers 5 names"),
        (np.s_[-2:, :, 1], 0, "'b' has become the same for every name"),
        (np.s_[-3:, :, 1], np.arange(30), "'b' has stopped changing"),
    ],
)
def test_a_dead_feed_is_named(where, value, says, tmp_path):
    result = compared(lambda X: X.__setitem__(where, value))
    with pytest.raises(ValueError, match=says):
        result.today("equal")
    only_a = result.today("equal", without=["b", "c"])["z"].sort_index()
    assert_allclose(only_a, firm.combine.zscore(result.panel.X[-1, :, 0]))
    page = firm.report(result, tmp_path / "r.html").read_text(encoding="utf-8")
    assert "There is no book" in page


def test_slow_static_and_rare_signals_are_not_dead():
    def spoil(X):
        X[np.arange(30) % 3 > 0, :, 0] = np.nan  # quarterly, and not due today
        X[:, :, 1] = X[0, :, 1]
        X[:, :, 2] = np.eye(30) * (np.arange(30) % 4 == 0)

    assert compared(spoil).today("equal")["position"].abs().sum() == pytest.approx(1)


def test_a_feed_that_the_rule_does_not_use_may_be_dead():
    X, y = planted(dates=30)
    X[-1, :, 3] = np.nan
    result = firm.compare(firm.Panel(X, y), {"first": lambda _: [1, 0, 0, 0]})
    assert len(result.today("first")) == 30


@pytest.mark.parametrize(
    ("spoils", "says"),
    [
        ([(np.s_[-60:, :, 1], np.arange(30)), (np.s_[99:101, :, 1], np.arange(30))], "stopped"),
        ([(np.s_[-1, :, 1], 0), (np.s_[100, :, 1], 0)], "the same for every name"),
        ([(np.s_[-20:, 5:, 1], np.nan)], "covers 5 names"),
    ],
)
def test_an_earlier_outage_or_neutralising_hides_no_dead_feed(spoils, says):
    X, y = planted(dates=300)
    for where, value in spoils:
        X[where] = value
    panel = firm.Panel(X, y)
    for each in (panel, panel.neutralised(pd.DataFrame(planted(1, dates=300)[1]).stack())):
        with pytest.raises(ValueError, match=says):
            firm.compare(each, []).today("equal")


def test_seasonal_coverage_is_not_a_dead_feed():
    X, y = planted(dates=48, names=100)
    reports_in = np.repeat([0, 1, 2], [55, 35, 10])
    X[np.arange(48)[:, None] % 3 != reports_in, 0] = np.nan
    for stop in range(36, 49):
        assert len(firm.compare(firm.Panel(X[:stop], y[:stop]), []).today("equal")) == 100


def test_a_monthly_signal_is_not_late_on_any_day_of_a_daily_panel():
    days = pd.bdate_range("2015", "2015-12-31")
    X, y = planted(dates=len(days))
    X[~days.isin(pd.date_range("2015", "2016", freq="BME")), :, 0] = np.nan
    for stop in range(len(days) - 25, len(days) + 1):
        assert len(firm.compare(firm.Panel(X[:stop], y[:stop]), []).today("equal")) == 30
