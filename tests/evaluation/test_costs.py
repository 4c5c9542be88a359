"""A comparison with costs: its books, its profits, its test and its refusals."""

import numpy as np
import pandas as pd
import pytest
import slow
from numpy.testing import assert_allclose
from samples import long_frame, priced
from sklearn.linear_model import LinearRegression

import firm
from firm.trading import Costs
from firm.trading.performance import sharpe_terms

FLAT = Costs(spread=0.004, fee=0, impact=0)
SIGNALS, PRICES = priced()
NEXT = PRICES.shift(-1) / PRICES - 1
PANEL = firm.Panel.from_wide(SIGNALS, PRICES, target_kind="prices")


def run(panel=PANEL, rules=("ic", "net"), **settings):
    return firm.compare(panel, rules, 12, **{"costs": FLAT} | settings)


@pytest.mark.parametrize("cap", [None, 0.12])
@pytest.mark.parametrize(("horizon", "lag"), [(1, 0), (3, 1)])
def test_net_returns_equal_a_plain_count_of_shares_and_cash(horizon, lag, cap):
    signals, prices = priced(1)
    for frame in [*signals.values(), prices]:
        frame.iloc[30:, 2] = np.nan  # delists
        frame.iloc[:20, 5] = np.nan  # lists late
    spread = pd.Series(np.linspace(0.001, 0.01, 14), prices.columns)
    volume = pd.Series(np.geomspace(1e6, 1e8, 14), prices.columns)
    costs = Costs(spread[::-1], 0.0002, 0.5, 0.03, volume.to_dict())
    panel = firm.Panel.from_wide(signals, prices, horizon, target_kind="prices", lag=lag)
    rules = {"ic": "ic", "net": "net", "model": LinearRegression()}
    result = run(panel, rules, costs=costs, capital=5e7, cap=cap)

    for rule in ["equal", *rules]:
        net = result.net_returns[rule]
        book = result.book(rule).loc[net.index]
        paid = prices.ffill().shift(-lag).loc[net.index[0] :].to_numpy()
        dollars = slow.dollars_earned(
            book.to_numpy(), paid, 5e7, spread.to_numpy(), 0.0002, 0.5, 0.03, volume.to_numpy()
        )
        assert_allclose(net, dollars / 5e7, atol=1e-14)
        assert len(net) == 48 - 12 - horizon - 2 * lag
        assert_allclose(book.sum(axis=1), 0, atol=1e-12)
        if cap is None:
            scores = result.composite(rule).loc[net.index].to_numpy()
            assert_allclose(book, slow.slow_book(scores, result.rates[rule][net.index]), atol=1e-12)
        else:
            assert book.abs().max(axis=None) == pytest.approx(cap)
    assert any("names with no return" in remark for remark in result.remarks())


def test_the_table_by_hand():
    result = run()
    net, gross, book = result.net_returns["ic"], result.gross_returns["ic"], result.book("ic")
    traded = (book - (book * (1 + NEXT)).shift(1).fillna(0)).loc[net.index].abs().sum(axis=1)
    sharpe = result.net_returns.mean() / result.net_returns.std() * 12**0.5
    profit = np.append(0, net.cumsum())
    expected = {
        "net_sharpe": sharpe["ic"],
        "gain": sharpe["ic"] - sharpe["equal"],
        "gross_sharpe": gross.mean() / gross.std() * 12**0.5,
        "net_return": 12 * net.mean(),
        "drawdown": max(a - b for t, a in enumerate(profit) for b in profit[t:]),
        "turnover": traded.iloc[1:].mean(),
        "ic": firm.compare(PANEL, "ic").table["ic"]["ic"],
    }
    assert result.table.loc["ic", list(expected)].to_dict() == pytest.approx(expected)
    assert result.gain("ic").mean == pytest.approx(expected["gain"])
    assert result.turnover["ic"] == pytest.approx(expected["turnover"])
    assert_allclose(book.abs().sum(axis=1), 1)
    assert_allclose(result.today("ic")["position"][book.columns], book.iloc[-1])
    own = firm.trading.backtest(book, NEXT, 0, FLAT, drift=True)["netted"]
    assert_allclose(own.dropna(), net)


def test_the_break_even_cost_leaves_nothing():
    cost = run(rate=0.5).table["break_even"]["ic"]
    assert run(rate=0.5, costs=Costs(2 * cost, 0, 0)).table["net_return"]["ic"] == pytest.approx(0)


def test_a_book_that_never_changes_still_pays_for_drift():
    still = {"slow": SIGNALS["slow"] * 0 + np.arange(14)}
    result = run(firm.Panel.from_wide(still, PRICES, target_kind="prices"), [], rate=1)
    drift = (result.book("equal") * NEXT).abs().sum(axis=1).shift(1)
    paid = (result.gross_returns - result.net_returns)["equal"].iloc[1:]
    assert_allclose(paid, 0.002 * drift[paid.index])


def test_no_rule_wins_on_smoothing_alone():
    """One noisy reading of a slow signal: smoothing pays well, and every rule has one weight."""
    world = firm.synthmkt.tradable(3, information=[0.08], persistence=0.97, own_noise=[0]).panel
    noisy = world.replace(X=world.X + 2 * np.random.default_rng(0).normal(size=world.X.shape))
    result = firm.compare(
        noisy, ["ic", firm.rules.Net(["ic", "equal"])], 60, costs=FLAT, periods_per_year=12
    )
    at_once = firm.compare(noisy, [], 60, costs=FLAT, periods_per_year=12, rate=1)
    unsmoothed = at_once.table["net_sharpe"]["equal"]
    assert result.table["net_sharpe"]["equal"] > unsmoothed + 0.5
    assert result.table["gain"].abs().max() < 1e-6
    assert "nothing beat equal weights after costs" in result.verdict
    assert f"net Sharpe ratio of {unsmoothed:.2f}" in repr(result)


def test_the_verdict_follows_the_profit_where_the_ic_disagrees():
    world = firm.synthmkt.tradable(0, information=[0.1, 0.05], persistence=[0, 0.98]).panel
    rules = {"fast": lambda _: [1] * 3 + [0] * 3, "slow": lambda _: [0] * 3 + [1] * 3}
    result = firm.compare(world, rules, 12, costs=Costs(0.016, 0, 0), periods_per_year=12, rate=1)
    assert result.table["ic"].idxmin() == "slow"
    assert "tried, slow beat equal weights after costs" in result.verdict
    assert result.decision("slow").startswith("Trade slow:")
    assert not result.decision("fast").startswith("Trade fast")


def test_losing_less_is_not_winning():
    world = firm.synthmkt.tradable(0, information=[0, -0.02], persistence=[0, 0.98]).panel
    rules = {"slow": lambda _: [0] * 3 + [1] * 3}
    result = firm.compare(world, rules, costs=Costs(0.02, 0, 0), periods_per_year=12, rate=1)
    assert result.table["p_adjusted"]["slow"] < 0.001
    assert result.table["gain"]["slow"] > 0
    assert "nothing beat" in result.verdict
    assert "slow lost less than equal weights" in repr(result)
    assert result.decision("slow").startswith("Do not trade slow")


def test_the_sharpe_ratios_error_is_what_draws_show():
    """Skewed returns with a high ratio, where leaving out the sd's own error would be wrong."""
    draws = 1.5 - np.random.default_rng(0).exponential(size=(2000, 400))
    terms = np.array([sharpe_terms(draw, 12) for draw in draws])
    ratios = draws.mean(axis=1) / draws.std(axis=1, ddof=1) * 12**0.5
    assert_allclose(terms.mean(axis=1), ratios)
    assert terms.std(axis=1).mean() / 20 == pytest.approx(ratios.std(), rel=0.06)


def test_false_winners_are_rare_where_every_rule_is_as_good():
    """Five like signals, one of them reversed. Every rule, like equal weights, has one wrong."""
    rules = {k: lambda _, k=k: np.where(np.isin(range(5), [k, 4]), -1, 1) for k in range(4)}

    def wins(seed):
        rng = np.random.default_rng(seed)
        X = firm.synthmkt.worlds.persist(rng.normal(size=(120, 20, 5)), 0.7)
        noise = rng.standard_t(4, (120, 20)) * np.exp(0.4 * rng.normal(size=(120, 1)))
        panel = firm.Panel(X * [1, 1, 1, 1, -1], 0.04 * (noise + 0.1 * X.sum(axis=2)).clip(-20))
        result = firm.compare(panel, rules, costs=FLAT, periods_per_year=12)
        return "nothing beat" not in result.verdict

    assert np.mean([wins(seed) for seed in range(10_000, 10_200)]) <= 0.05


def test_every_way_of_giving_the_returns_agrees():
    past = PRICES.pct_change()
    long = long_frame(SIGNALS | {"next_return": NEXT})
    per_cent = firm.Panel.from_wide(SIGNALS, NEXT).replace(y=NEXT * 100)
    expected = run().net_returns
    for panel, returns in [
        (firm.Panel.from_frame(long), None),
        (firm.Panel.from_wide(SIGNALS, past, target_kind="returns"), None),
        (PANEL.replace(X=PANEL.X * 2), None),
        (per_cent, NEXT[::-1].iloc[:, ::-1]),
        (per_cent, NEXT.to_numpy()),
        (per_cent, long.set_index(["ticker", "date"])["next_return"]),
    ]:
        assert_allclose(run(panel, returns=returns).net_returns, expected, atol=1e-12)


def test_monthly_signals_on_daily_prices_are_paid_for_the_whole_month():
    _, daily = priced(dates=1100, freq="B")
    daily = daily**0.2
    month_ends = pd.date_range("2010", periods=48, freq="BME")
    signals = {label: wide.set_axis(month_ends) for label, wide in SIGNALS.items()}
    result = run(firm.Panel.from_wide(signals, daily, 5, target_kind="prices", lag=1), ["ic"])
    entry = daily.shift(-1).loc[month_ends]
    gross = (result.book("ic") * (entry.shift(-1) / entry - 1)).sum(axis=1)
    assert_allclose(result.gross_returns["ic"], gross[result.gross_returns.index])
    assert result.settings["periods_per_year"] == 12
    assert result._profit.terms.waits.max() == 2  # a month ends a day after the next signal


def test_a_halts_jump_goes_to_whoever_held_the_name_before_it():
    prices = PRICES.copy()
    prices.iloc[20:23, 0] = np.nan
    prices.iloc[23:, 0] *= 0.2
    signals = {"slow": SIGNALS["slow"]}
    result = run(firm.Panel.from_wide(signals, prices, target_kind="prices"))
    paid = NEXT.copy()
    paid.iloc[19:23, 0] = [prices.iloc[23, 0] / prices.iloc[19, 0] - 1, 0, 0, 0]
    gross = result.gross_returns["equal"]
    assert_allclose(gross, (result.book("equal") * paid).sum(axis=1)[gross.index])

    # No rule learns of the jump before the name reopens.
    prices.iloc[23:, 0] *= 25
    other = run(firm.Panel.from_wide(signals, prices, target_kind="prices"))
    assert other.rates[: prices.index[22]].equals(result.rates[: prices.index[22]])


def test_a_stale_price_cannot_be_bought():
    rng = np.random.default_rng(0)
    prices = pd.DataFrame(1 + 0.02 * rng.normal(size=(1000, 40))).cumprod()
    patchy = prices.mask(rng.random(prices.shape) < 0.04)
    panel = firm.Panel.from_wide({"m": prices.pct_change()}, patchy, target_kind="prices")
    row = run(panel, [], costs=Costs(0, 0, 0), rate=1, periods_per_year=252).table.loc["equal"]
    assert abs(row["net_sharpe"]) < 2 * row["se"]


def test_a_book_is_held_through_dates_that_have_no_signal():
    quarterly = {label: wide[::3].reindex(wide.index) for label, wide in SIGNALS.items()}
    frame = long_frame(quarterly | {"close": PRICES})
    panel = firm.Panel.from_frame(frame, target="close", target_kind="prices", horizon=3)
    result = firm.compare(panel, "net", 4, costs=FLAT)
    book = result.book("net")
    assert_allclose(book.abs().sum(axis=1), 1)
    assert_allclose(book.iloc[2::3], book.iloc[0::3])


FORWARD = firm.Panel.from_wide(SIGNALS, NEXT)
LAGGED = firm.Panel.from_wide(SIGNALS, PRICES, target_kind="prices", lag=1)
LONG = firm.Panel.from_wide(SIGNALS, PRICES, 3, target_kind="prices")


@pytest.mark.parametrize(
    ("panel", "settings", "cause"),
    [
        (FORWARD.replace(y=NEXT * 100), {}, "the target is not: names differ.*pass returns="),
        (FORWARD.replace(y=NEXT.rank(axis=1, pct=True)), {}, "no value is negative"),
        (FORWARD.replace(y=NEXT.rank(axis=1, pct=True) - 0.5), {}, "same sd"),
        (FORWARD.replace(y=1 + NEXT), {}, "no value is negative"),
        (PANEL.replace(y=firm.combine.zscore(NEXT)), {}, "real units"),
        (firm.synthmkt.stable(names=20).panel, {"periods_per_year": 12}, "real units"),
        (FORWARD.replace(horizon=3), {}, "another span.*pass returns="),
        (FORWARD, {"returns": PRICES}, "the returns are not"),
        (FORWARD, {"returns": PRICES.pct_change()}, r"shift\(-1\)"),
        (LAGGED, {"returns": PRICES.pct_change()}, r"shift\(-2\)"),
        (FORWARD, {"returns": NEXT.shift(-1)}, r"shift\(1\)"),
        (LONG, {"returns": LONG.y}, "span several dates"),
        (firm.Panel(PANEL.X, 4 * PANEL.y), {"periods_per_year": 252}, "names differ by an sd"),
        (FORWARD, {"returns": NEXT.iloc[:, :7]}, "of the book is in names with no return"),
        (FORWARD, {"returns": NEXT.to_numpy().T}, "returns has shape"),
        (PANEL, {"periods_per_year": 252}, "trades on 12 dates a year"),
        (firm.Panel(PANEL.X, PANEL.y), {}, "pass periods_per_year"),
        (PANEL, {"costs": Costs()}, "pass capital"),
        (PANEL, {"costs": 0.001}, "costs must be a Costs"),
        (PANEL, {"costs": Costs({"n00": 0.001}, 0, 0)}, "no spread for 13 of the names.*'n01'"),
        (PANEL, {"costs": None}, "net needs to know what trading costs"),
        (PANEL, {"costs": None, "capital": 1e7}, "for a comparison with costs"),
        (PANEL, {"cap": 0.05}, "14 names with a cap of 0.05 cannot fill"),
        (PANEL, {"cap": 5}, "a share of the book"),
        (PANEL, {"rate": 0}, "rate must be above 0"),
    ],
)
def test_what_cannot_be_traded_says_why(panel, settings, cause):
    with pytest.raises(ValueError, match=cause):
        run(panel, **settings)


def test_net_runs_by_default_only_with_costs():
    assert "net" in run(rules=None).table.index
    plain = firm.compare(PANEL)
    assert "net" not in plain.table.index
    assert_allclose(plain.book("ic"), firm.trading.positions(plain.composite("ic")))
    with pytest.raises(ValueError, match="no costs"):
        plain.decision("ic")


@pytest.mark.parametrize("rule", ["equal", "net"])
def test_a_contribution_is_the_difference_of_two_comparisons(rule):
    with_it, without = run(rules=[rule]), run(PANEL.without("fast"), [rule])
    found = firm.contribution(PANEL, "fast", rule, **with_it.settings)["mean"]
    for row, column, unit in [
        ("net Sharpe", "net_sharpe", 1),
        ("break-even in bp", "break_even", 1e4),
    ]:
        assert found[f"{row} with it"] == pytest.approx(unit * with_it.table[column][rule])
        assert found[f"{row} without it"] == pytest.approx(unit * without.table[column][rule])
    assert found["gain"] == pytest.approx(
        found["net Sharpe with it"] - found["net Sharpe without it"]
    )
    assert found["turnover with it"] > found["turnover without it"]


def test_a_candidate_gains_nothing_by_covering_more_names():
    signals = {"old": SIGNALS["slow"].iloc[:, :8], "copy": SIGNALS["slow"]}
    panel = firm.Panel.from_wide(signals, PRICES, target_kind="prices", tame=False)
    assert firm.contribution(panel, "copy", costs=FLAT)["mean"]["gain"] == pytest.approx(0)
