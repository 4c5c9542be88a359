"""The real returns, and signals that use only their past."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import firm
from firm import datasets


@pytest.fixture(scope="module")
def returns():
    return datasets.french_returns()


def test_the_signals_make_a_full_panel(returns):
    panel = firm.Panel.from_frame(datasets.return_signals(returns), "month", "portfolio")
    assert panel.X.shape == (len(returns) - 59, 30, 20)
    assert np.isfinite(panel.X).all()
    assert np.isnan(panel.y[-1]).all()
    assert_allclose(panel.y[:-1], returns[panel.names].iloc[60:])
    assert firm.compare(panel, []).warnings == []


@pytest.mark.parametrize("months", [60, 61, 200])
def test_no_signal_uses_a_later_return(returns, months):
    known = datasets.return_signals(returns.iloc[:months]).drop(columns="next_return")
    with_future = datasets.return_signals(returns.iloc[: months + 24])
    assert known.notna().all(axis=None)
    assert_allclose(with_future.loc[known.index, known.columns], known, atol=1e-9)


def test_signals_by_hand(returns):
    name = returns.columns[0]
    r, row = returns[name], datasets.return_signals(returns).loc[("1999-12", name)]
    assert_allclose(row["momentum_2_to_12"], np.log1p(r["1999-01":"1999-11"]).sum())
    assert_allclose(row["season_1_year"], r["1999-01"])  # the month to be forecast, a year before
    assert_allclose(row["low_volatility_12"], -r["1999-01":"1999-12"].std())
    assert_allclose(row["next_return"], r["2000-01"])


def test_price_signals_use_no_later_close():
    prices = datasets.daily_prices()
    assert prices.shape == (8313, 20)
    whole, early = datasets.price_signals(prices), datasets.price_signals(prices[:400])
    for label, signal in early.items():
        assert signal.notna().all(axis=None)
        assert signal.equals(whole[label].loc[signal.index])
