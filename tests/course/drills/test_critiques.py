"""Each piece of work to criticise, rebuilt from a simulation in which the truth is known."""

import re
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import signal, stats
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from firm.course.drills.cards import deal
from firm.course.questions import bank
from firm.course.questions.versions import run

CRITIQUES = {name: drill for name, drill in bank.drills().items() if drill.kind == "critique"}
TOOLS = [RandomForestRegressor, Ridge, StandardScaler, TimeSeriesSplit]
TOOLS += [make_pipeline, train_test_split]
IMPORTED = {"np": np, "pd": pd} | {tool.__name__: tool for tool in TOOLS}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def shown(name):
    return re.search(r"(?s)```\w+\n(.*?)\n```", CRITIQUES[name].ask)[1]


def says(name, *phrases):
    """Check that a drill quotes these figures, somewhere outside its code or printout."""
    text = " ".join(" ".join([a.question, a.answer, *a.points]) for a in deal(CRITIQUES[name]))
    for phrase in phrases:
        assert phrase in text.replace(shown(name), "")


def follow_up(name):
    return deal(CRITIQUES[name])[1].value


def executed(name, data, *fixes):
    """Run a question's code, with each (old, new) of ``fixes`` made. Return what it defines."""
    code = shown(name)
    for old, new in fixes:
        assert code.count(old) == 1
        code = code.replace(old, new)
    with redirect_stdout(StringIO()) as printed:
        values = run(code, IMPORTED | data)
    return values | {"printed": float(printed.getvalue())}


def table(*rows, width=20):
    """Lay out a printout: labels on the left, and columns of figures on the right."""
    lines = [f"{row[0]:<{width}}" + "".join(f"{cell:>9}" for cell in row[1:]) for row in rows]
    return "\n".join(line.rstrip() for line in lines)


def sharpe(r, periods):
    return r.mean(axis=0) / r.std(axis=0, ddof=1) * periods**0.5


def t_stat(x):
    return sharpe(np.asarray(x), len(x))


def persistent(rng, shape, phi):
    """Return series of variance one, along the first axis."""
    shocks = rng.normal(size=shape)
    shocks[1:] *= (1 - phi**2) ** 0.5
    return signal.lfilter([1], [1, -phi], shocks, axis=0)


def ics(x, y):
    return (stats.zscore(x, axis=1) * stats.zscore(y, axis=1)).mean(axis=1)


def overlapping_ics(rng, days, stocks):
    """Return the daily ICs of a slow, worthless signal against returns over 21 days."""
    x = persistent(rng, (days, stocks), 0.995)
    price = rng.normal(size=(days + 21, stocks)).cumsum(axis=0)
    return ics(x, price[21:] - price[:-21]), ics(x[1:], x[:-1]).mean()


def test_overlap_makes_a_worthless_signal_significant(rng):
    name = "critique-daily-ics"
    ic, persistence = overlapping_ics(rng, 2520, 500)
    ic *= np.sign(ic.mean())  # whoever finds a signal gives it the sign that works
    assert shown(name) == table(
        ("Stocks", 500),
        ("Scored", "daily"),
        ("Days", len(ic)),
        ("Signal autocorr.", f"{persistence:.3f}"),
        ("Return horizon", "21 days"),
        ("Mean IC", f"{ic.mean():.4f}"),
        ("SD of IC", f"{ic.std(ddof=1):.4f}"),
        ("t-statistic", f"{t_stat(ic):.2f}"),
    )
    robust = sm.OLS(ic, np.ones(len(ic))).fit(cov_type="HAC", cov_kwds={"maxlags": 63})
    assert robust.tvalues[0] == pytest.approx(follow_up(name), abs=0.1)
    says(name, f"about {len(ic[::21])} independent", f"t is {t_stat(ic):.2f}")

    worlds = [overlapping_ics(rng, 1260, 20)[0] for _ in range(150)]
    assert np.std([t_stat(ic) for ic in worlds]) == pytest.approx(21**0.5, rel=0.15)
    assert np.std([t_stat(ic[::21]) for ic in worlds]) == pytest.approx(1, rel=0.15)


def fast_book(rng):
    """Return the daily profit, trades and IC of a fast signal that does predict."""
    x = persistent(rng, (5 * 252, 400), 0.5)
    r = 0.02 * (0.012 * x + rng.normal(size=x.shape))
    w = x - x.mean(axis=1, keepdims=True)
    w *= 2 / np.abs(w).sum(axis=1, keepdims=True)
    before = np.vstack([np.zeros(400), (w * (1 + r))[:-1]])
    return (w * r).sum(axis=1), np.abs(w - before).sum(axis=1), ics(x, r)


def test_half_the_spread_eats_a_real_forecast(rng):
    name = "critique-small-caps"
    gross, traded, ic = fast_book(rng)
    net = gross - 1e-4 * traded
    assert shown(name) == table(
        ("Stocks", 400),
        ("Quoted spread", "12 bp"),
        ("Mean daily IC", f"{ic.mean():.3f}"),
        ("Gross return a year", f"{252 * gross.mean():.1%}"),
        ("Traded a day", f"{traded.mean():.0%}"),
        ("Cost of trading", "1 bp"),
        ("Net return a year", f"{252 * net.mean():.1%}"),
        ("Net Sharpe ratio", f"{sharpe(net, 252):.2f}"),
    )
    earned, paid = 252 * gross.mean(), 252 * 6e-4 * traded.mean()
    assert t_stat(gross) > 5
    assert paid > earned
    says(name, f"pay {paid:.0%} a year to earn {earned:.0%}", f"earns {earned:.1%}")
    assert follow_up(name) == pytest.approx(1e4 * gross.sum() / traded.sum(), abs=0.02)


def search(rng):
    """Return four years of daily returns for 200 worthless, unrelated strategies."""
    return rng.normal(0, 0.005, (4 * 252, 200))


def test_the_best_rule_is_what_luck_would_give(rng):
    name, r = "critique-best-variant", search(rng)
    spans = {"all": r, "first": r[:504], "second": r[504:]}
    results = pd.DataFrame({label: sharpe(span, 252) for label, span in spans.items()})
    results = results.sort_values("all", ascending=False).rename(index="rule {}".format)
    assert shown(name) == results.round(2).to_string(max_rows=6, show_dimensions=True)
    winner = r[:, sharpe(r, 252).argmax()]
    assert results.iloc[0].min() > 0
    says(name, f"is {t_stat(winner):.1f}", f"is {stats.norm.sf(t_stat(winner)):.4f}")

    luck = rng.normal(0, 0.5, (5000, 200)).max(axis=1)
    says(name, f"error of {results['all'].std():.1f}", f"about {luck.mean():.1f}")
    assert np.mean(luck > sharpe(winner, 252)) == pytest.approx(follow_up(name), abs=0.015)
    chosen_early = results.nlargest(20, "first")
    assert abs(t_stat(chosen_early["second"])) < 2


def tilted_book(rng):
    """Return the monthly returns of an unskilled book that favours high betas, and the market."""
    market = rng.normal(0.012, 0.04, 120)
    beta = rng.normal(1, 0.3, 500)
    r = np.outer(market, beta) + rng.normal(0, 0.08, (120, 500))
    order = np.argsort(beta + rng.normal(0, 0.3, 500))
    return r[:, order[-100:]].mean(axis=1) - r[:, order[:100]].mean(axis=1), market


def test_the_record_is_the_market_in_disguise(rng):
    name = "critique-ten-years"
    fund, market = tilted_book(rng)
    years = (1 + np.array([fund, market])).reshape(2, 10, 12).prod(axis=2).T - 1
    assert shown(name) == table(
        ("", "Fund", "Market"),
        *((f"Year {k}", f"{a:.1%}", f"{b:.1%}") for k, (a, b) in enumerate(years, 1)),
        ("Fund Sharpe ratio", f"{sharpe(fund, 12):.2f}"),
        ("Fund t-statistic", f"{t_stat(fund):.2f}"),
    )
    assert set(np.flatnonzero(years[:, 0] < 0)) == set(np.flatnonzero(abs(years[:, 1]) < 0.02))
    fit = sm.OLS(fund, sm.add_constant(market)).fit()
    alpha, beta = fit.params
    says(name, f"beta of about {beta:.1f}", f"about {beta:.1f} of the market")
    says(name, f"about {12 * alpha:.1%} a year", f"t-statistic of {fit.tvalues[0]:.1f}")


def twins(rng):
    """Return monthly returns of ten equally good strategies, in five pairs, which never change."""
    shared = rng.normal(size=(156, 5)).repeat(2, axis=1)
    r = 0.6 / 12**0.5 + 0.97**0.5 * shared + 0.03**0.5 * rng.normal(size=(156, 10))
    return r[:36], r[36:]


def optimised(r, shrink=0):
    cov = np.cov(r.T)
    w = np.linalg.solve((1 - shrink) * cov + shrink * np.diag(np.diag(cov)), r.mean(axis=0))
    return w / abs(w.sum())


def test_the_weights_failed_and_the_strategies_did_not(rng):
    name = "critique-allocation"
    past, later = twins(rng)
    w = optimised(past)
    pairs, alike = w.reshape(5, 2), np.corrcoef(past.T).diagonal(1)[::2]
    listed = zip("ABCDE", pairs, alike, strict=True)
    mixes = {"Fitted mix": w, "Equal mix": np.ones(10)}
    assert shown(name) == table(
        ("Pair", "Weight 1", "Weight 2", "Corr."),
        *((k, f"{a:.2f}", f"{b:.2f}", f"{c:.2f}") for k, (a, b), c in listed),
        ("",),
        ("Sharpe ratio", "First 36", "Next 120"),
        *((k, *(f"{sharpe(r @ v, 12):.2f}" for r in (past, later))) for k, v in mixes.items()),
        width=12,
    )
    assert (pairs.prod(axis=1) < 0).all()
    error = sharpe(rng.normal(1.4 / 12**0.5, 1, (36, 5000)), 12).std()
    assert sharpe(past.sum(axis=1), 12) - sharpe(later.sum(axis=1), 12) < error / 2
    says(name, f"correlate at about {alike.mean():.2f}", f"about {error:.1f} on three years")

    def held(past, later):
        merged = optimised(past.reshape(-1, 5, 2).mean(axis=2)).repeat(2)
        weights = [optimised(past), merged, optimised(past, 0.5), np.ones(10)]
        return [sharpe(past @ weights[0], 12), *(sharpe(later @ v, 12) for v in weights)]

    for promised, fitted, *remedies in (
        held(past, later),
        np.mean([held(*twins(rng)) for _ in range(200)], axis=0),
    ):
        assert promised > 3 * fitted
        assert min(remedies) > fitted + 0.15


def fair_prices(rng):
    """Every stock's expected return is zero. One is delisted once it has lost 80%."""
    price = np.exp(rng.normal(-(0.12**2) / 2, 0.12, (240, 2000)).cumsum(axis=0))
    gone = pd.DataFrame(price < 0.2).cummax().shift(1, fill_value=False)
    return {"price": pd.DataFrame(price).mask(gone)}


def test_only_surviving_losers_recover(rng):
    name, data = "critique-past-losers", fair_prices(rng)
    flawed, fixed = executed(name, data), executed(name, data, (".dropna(axis=1)", ""))
    says(name, f"edge of {flawed['printed']} a year")
    assert t_stat(flawed["edge"].dropna()) > 4
    assert abs(t_stat(fixed["edge"].dropna())) < 2


def unrelated(rng):
    X = pd.DataFrame(rng.normal(size=(300, 500)))
    return {"X": X, "y": pd.Series(rng.normal(0, 0.04, 300))}


def test_selecting_before_the_folds_finds_skill_in_noise(rng):
    name = "critique-wide-table"
    best = "X.iloc[a].corrwith(y.iloc[a]).abs().nlargest(20).index"
    inside = ("    model.fit(", f"    Z = X[{best}]\n    model.fit(")
    data = unrelated(rng)
    flawed = executed(name, data)["printed"]
    says(name, f"correlation of {flawed}.")
    standard_error = 250**-0.5  # there are 250 test months
    assert flawed > 5 * standard_error
    assert abs(executed(name, data, inside)["printed"]) < 2 * standard_error


def random_walk(rng):
    return {"price": pd.Series(100 * np.exp(rng.normal(0, 0.01, 2520).cumsum()))}


def test_a_shuffled_split_forecasts_a_random_walk(rng):
    name, data = "critique-forest", random_walk(rng)
    flawed = executed(name, data)["printed"]
    says(name, f"R² of {flawed} ")
    assert flawed > 0.5
    ordered, purged = (
        ("    random_state=0)", "    shuffle=False)"),
        ("(Xa, ya)", "(Xa[:-20], ya[:-20])"),
    )
    assert executed(name, data, ordered, purged)["printed"] < 0


def worthless_signals(rng):
    signals = [pd.DataFrame(persistent(rng, (1500, 100), 0.99)) for _ in range(10)]
    price = 100 * np.exp(rng.normal(0, 0.02, (1500, 100)).cumsum(axis=0))
    return {"signals": signals, "price": pd.DataFrame(price)}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # pandas correlates the empty rows too
def test_weights_from_unfinished_returns_see_the_future(rng):
    name, data, fix = "critique-rolling-blend", worthless_signals(rng), ("shift(1)", "shift(20)")
    flawed, fixed = executed(name, data), executed(name, data, fix)
    says(name, f"correlation of {flawed['printed']} ")
    assert t_stat(flawed["score"].dropna()[::20]) > 3
    assert abs(t_stat(fixed["score"].dropna()[::20])) < 2

    price = data["price"][:130].copy()
    price[101:] *= rng.uniform(0.5, 2, price[101:].shape)
    changed = {"price": price, "signals": [s[:130] for s in data["signals"]]}
    before = slice(80, 101)
    assert not np.allclose(executed(name, changed)["blend"][before], flawed["blend"][before])
    assert np.allclose(executed(name, changed, fix)["blend"][before], fixed["blend"][before])


def panel(rng, ic):
    """Return 120 months of stocks, some of which leave. Each of three features has this IC."""
    X = persistent(rng, (120, 300, 3), 0.8)
    r = rng.normal(size=(120, 300)) + rng.normal(0, 0.5, (120, 1))
    r[1:] += ic * X[:-1].sum(axis=2)
    X[rng.random(X.shape) < 0.05] = np.nan
    month, stock = np.indices(r.shape).reshape(2, -1)
    df = pd.DataFrame(X.reshape(-1, 3), columns=list("abc"))
    df = df.assign(month=month, stock=stock, ret=0.08 * r.ravel())
    return {"df": df[month < rng.integers(60, 400, 300)[stock]], "features": list("abc")}


def test_the_sound_code_finds_skill_only_where_there_is_some(rng):
    name, data = "critique-monthly-panel", panel(rng, 0.02)
    found = executed(name, data)
    says(name, f"correlation of {found['printed']}.")
    assert found["printed"] == pytest.approx(0.02 * 3**0.5, abs=0.015)
    assert t_stat(found["ics"]) > 3
    on_noise = np.concatenate([executed(name, panel(rng, 0))["ics"] for _ in range(4)])
    assert abs(t_stat(on_noise)) < 2


def test_the_sound_code_cannot_see_later_months(rng):
    name, data = "critique-monthly-panel", panel(rng, 0.02)
    df, first_only = data["df"].copy(), ("range(60, 119)", "[60]")
    later = df["month"] > 60
    df.loc[later, ["ret", *data["features"]]] = rng.normal(size=(later.sum(), 4))
    forecasts = [executed(name, data | {"df": d}, first_only)["p"] for d in (data["df"], df)]
    pd.testing.assert_series_equal(*forecasts)


@pytest.mark.parametrize("name", CRITIQUES)
def test_fits_a_phone_and_can_be_marked(name):
    assert max(map(len, shown(name).splitlines())) <= 44
    assert 3 <= len(CRITIQUES[name].points) <= 4
