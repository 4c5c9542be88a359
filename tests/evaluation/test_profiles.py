"""The tables behind the report, and the decision at its head."""

from html import unescape

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import priced

import firm
from firm.trading import Costs

SIGNALS, PRICES = priced(names=20, dates=72)
NEXT = PRICES.shift(-1) / PRICES - 1
PANEL = firm.Panel.from_wide(SIGNALS, PRICES, target_kind="prices", tame=False)
RESULT = firm.compare(PANEL, ["ic", "net"], costs=Costs(0.004, 0, 0))
SECTOR = pd.Series(["<b>oil</b>"] * 5 + ["tech"] * 15, PRICES.columns)
SIZE = pd.Series(np.arange(20.0), PRICES.columns)


def test_the_profile_in_plain_pandas():
    found = firm.profile(RESULT, "net", {"sector": SECTOR, "size": SIZE})
    scores, book, net = RESULT.composite("net"), RESULT.book("net"), RESULT.net_returns

    assert_allclose(found.years["net return"], net[["net", "equal"]].resample("YE").sum())
    assert found.years["drawdown", "net"][2012] == firm.trading.drawdown(net["net"]["2012"]).max()
    for delay in [0, 3]:
        ic = scores.corrwith(NEXT.shift(-delay), axis=1)
        assert found.horizons["ic"][delay] == pytest.approx(ic.mean())
    above = NEXT.sub(NEXT.mean(axis=1), axis=0).loc[scores.index]
    top = above.where(scores.rank(axis=1) > 16).mean(axis=1)
    assert found.quantiles["mean"][5] == pytest.approx(12 * top.mean())

    mean, z = found.exposures["mean"], (SIZE - SIZE.mean()) / SIZE.std(ddof=0)
    assert mean["sector", "<b>oil</b>"] == pytest.approx(book.iloc[:, :5].sum(axis=1).mean())
    assert mean["exposure", "size"] == pytest.approx((book @ z).mean())
    beta = np.polyfit(NEXT.mean(axis=1)[net.index], net["net"], 1)[0]
    assert mean["market", "beta to the average name"] == pytest.approx(beta)


def test_the_report_opens_with_the_decision(tmp_path):
    path = firm.report(RESULT, tmp_path / "r.html", candidate="fast", exposures={"sector": SECTOR})
    page = path.read_text()
    assert unescape(page).index(RESULT.decision("net")) < page.index("<h2>")
    for heading in [
        "Profit after costs",
        "Year by year",
        "IC by horizon",
        "by quantile",
        "Exposures",
    ]:
        assert f"{heading}</h2>" in page
    assert "net Sharpe with it" in page
    assert "<b>oil" not in page
    assert "&lt;b&gt;oil" in page
    assert "cannot say whether to trade" in (
        firm.report(firm.compare(PANEL, "ic"), tmp_path / "r.html").read_text()
    )


@pytest.mark.parametrize(
    ("information", "months", "opening"),
    [
        ([0.08, 0.08], 120, "Trade equal weights: their"),
        ([0.1, -0.1], 120, "Trade ols: its"),
        ([0, 0], 120, "Do not trade ols: a net Sharpe"),
        ([0.08, 0.08], 25, "Do not trade ols yet: 13 judged dates"),
    ],
)
def test_the_decision(information, months, opening):
    world = firm.synthmkt.tradable(information=information, persistence=0.8, months=months)
    result = firm.compare(world.panel, "ols", costs=Costs(0.002, 0, 0), periods_per_year=12)
    assert result.decision("ols").startswith(opening)


def test_a_leak_is_never_traded():
    panel = firm.Panel.from_wide(SIGNALS | {"leak": NEXT}, PRICES, target_kind="prices")
    with pytest.warns(UserWarning, match="look-ahead"):
        result = firm.compare(panel, "ic", costs=Costs(0.004, 0, 0))
    assert result.decision("ic").startswith("Do not trade this")
