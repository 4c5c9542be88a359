"""Frames as researchers really have them: the right answer, or a refusal that names the cause."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import firm
from firm import Panel, overfit, trading

rng = np.random.default_rng(0)
DAYS, NAMES = pd.bdate_range("2015", "2019-12-31"), [f"T{k}" for k in range(30)]
PRICES = pd.DataFrame(np.exp(0.01 * rng.normal(size=(len(DAYS), 30)).cumsum(axis=0)), DAYS, NAMES)
MONTHLY = PRICES.resample("ME").last()
MOMENTUM, FORWARD = MONTHLY.pct_change(3), MONTHLY.pct_change().shift(-1)
PANEL = Panel.from_wide({"momentum": MOMENTUM, "price": MONTHLY}, FORWARD)


@pytest.mark.parametrize("layout", ["%Y-%m", "%b %Y", "%m/%Y"])
def test_a_month_in_text_is_never_traded_on_its_first_day(layout):
    saved = MOMENTUM.set_axis(MOMENTUM.index.strftime(layout)).to_csv()
    signals = {"momentum": pd.read_csv(io.StringIO(saved), index_col=0)}
    month_ends = Panel.from_wide({"momentum": MOMENTUM}, PRICES, 21, target_kind="prices")
    assert_allclose(Panel.from_wide(signals, PRICES, 21, target_kind="prices").y, month_ends.y)
    assert_allclose(Panel.from_wide(signals, FORWARD.to_period("M")).y, PANEL.y)


def test_a_new_target_is_matched_by_label():
    assert PANEL.names.tolist() != NAMES
    assert_allclose(PANEL.replace(y=FORWARD.iloc[::-1]).y, PANEL.y)
    with pytest.raises(ValueError, match="y shares no name"):
        PANEL.replace(y=FORWARD.add_prefix("other "))


def test_two_kinds_of_month_end_are_blended_and_traded_after_both():
    signals = {"calendar": MONTHLY, "business": PRICES.resample("BME").last()}
    panel = Panel.from_wide(signals, PRICES, 21, target_kind="prices")
    assert_allclose(panel.X, np.dstack([MONTHLY[panel.names]] * 2))
    assert_allclose(panel.y, Panel.from_wide({"a": MONTHLY}, PRICES, 21, target_kind="prices").y)
    signals["business"] = PRICES.resample("QE").last()
    assert len(Panel.from_wide(signals, PRICES, 21, target_kind="prices").dates) == 60


def test_a_zero_price_is_a_loss_only_if_the_name_never_trades_again():
    def target(prices):
        frame = pd.DataFrame({"A": prices, "B": 1}, DAYS[: len(prices)])
        return Panel.from_wide({"s": frame}, frame, target_kind="prices").y[:, 0]

    nan = np.nan
    assert_allclose(target([0, 0, 10, 11, nan, 12, 0]), [nan, nan, 0.1, nan, nan, -1, nan])
    with pytest.raises(ValueError, match="name 'A' has a price of 0 and trades again"):
        target([10, 0, 11])


def test_exposures_in_any_usual_form():
    beta = pd.Series(np.linspace(0.5, 1.5, 30), NAMES)
    by_name_and_date = pd.concat(dict.fromkeys(MONTHLY.index, beta)).swaplevel()
    for exposures in [beta.astype(object), beta.to_dict(), by_name_and_date]:
        assert_allclose(PANEL.neutralised(exposures).X, PANEL.neutralised(beta).X, atol=1e-12)
    with pytest.raises(ValueError, match="text with 30 values for 30 names"):
        PANEL.neutralised(beta.astype(str))


def test_a_late_copy_is_wholly_redundant_and_the_ceiling_measures_equal_weights():
    panel = Panel.from_wide({"a": MOMENTUM, "copy": MOMENTUM[-12:], "b": MONTHLY}, FORWARD)
    table = firm.redundancy(panel)
    assert_allclose(table.loc["copy", ["correlation", "explained"]].tolist(), 1, atol=0.02)
    blend = firm.combine.blend(panel.X, firm.combine.equal(3))
    measured = np.nanmean(firm.combine.ic_series(blend, panel.y))
    assert firm.ceiling(panel)["IC of equal weights"] == pytest.approx(measured)


def test_cash_has_no_sharpe_ratio_and_prices_have_no_pbo():
    cash = pd.Series(1.003 ** np.arange(60), MONTHLY.index).pct_change()
    trials = MONTHLY.pct_change().assign(cash=cash).dropna()
    assert overfit.sharpe_ratio(trials["cash"], 12) == 0
    with pytest.raises(ValueError, match="'cash' never vary"):
        overfit.gate(trials, 12)
    with pytest.raises(ValueError, match="not a running total"):
        overfit.pbo(MONTHLY)


HELD, EARNED = trading.positions(MONTHLY), FORWARD.assign(T7=FORWARD["T7"][:20])
MISTAKES = {
    "name T7 is held on date 2016-09-30": lambda: trading.backtest(HELD, EARNED, 1e6),
    "costs must be a Costs": lambda: trading.backtest(HELD, FORWARD, 1e6, 0.001),
    "must be a Panel, not DataFrame": lambda: firm.ceiling(MONTHLY),
    "must be a Comparison": lambda: firm.card(PANEL, "ic"),
    "label of one signal": lambda: firm.contribution(PANEL, ["price"]),
    "label of one column": lambda: Panel.from_frame(MONTHLY, target=["T1"]),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_the_error_names_the_mistake(message):
    with pytest.raises(ValueError, match=message):
        MISTAKES[message]()
