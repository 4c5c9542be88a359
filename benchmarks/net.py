"""Score the rule net against every fixed rule and rate, and write docs/net.md."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import unseen_trading

import firm
from firm import datasets, experiments, synthmkt, trading

PAGE = Path(__file__).parents[1] / "docs" / "net.md"
FIRST_SEED = 50_000  # no lesson, test or development run uses these
COSTS = [0, 10, 30, 60]  # basis points of each dollar traded
RATES = [1, 0.7, 0.5, 0.25, 0.1, 0.04, 0.02]
ONE_POINT = trading.Costs(0, 1e-4, 0)
UNSMOOTHED = "equal at 1"

TEXT = """\
# The record of `net`

`python benchmarks/net.py` writes this page, in about ten minutes. Every figure is an
annual Sharpe ratio after costs, which are in basis points of each dollar traded.

The rivals are {rivals} **fixed choices**: each of the {rules} default rules, at each of the rates
{rates}.
The **shortfall** is how far `net` lies below the best of them in that world and at that
cost, picked with hindsight. The **safest** is the one whose own worst shortfall is least. The aims
are a worst shortfall at most a third of the safest's, and never to be more than 0.05 below equal
weights at full speed.

{aims}

The first two rows are the ones to believe, and the last misses the first aim.
The second leaves out the settings in which no fixed
choice makes money, since there the rivals differ hugely and only in how much they lose. The 90%
ranges come from resampling the {draws} draws of each world. The ratio depends on how unlike the
worlds and costs are: someone who knows which world they are in does better with its best fixed
choice.

## Worlds written without sight of the rule

A language model wrote these, in `benchmarks/unseen_trading.py`. They played no part in settling
the rule, though they had been run once when its head start was raised, to mend a loss in *faint and
fast* below. Each cell is the net Sharpe ratio of `net`, with its shortfall in brackets.

{unseen}

{worlds}

## Real prices

These played no part in settling the rule, and each is one history. The monthly panel is that of
[Real data](../notebooks/part3_2_real_data.ipynb), whose names are portfolios that nobody could
trade at these costs. The daily one is that of [Fast and slow
signals](../notebooks/part4_3_fast_and_slow.ipynb): twenty survivors, traded a day after the signal.

{real}

## Worlds on which it was settled

Its candidates, the way that it averages them and the head start were chosen on other seeds of these
worlds, so its results here are in sample. Each has 180 months, of which 120 are judged.

{settled}
"""


def _tradable(**settings: Any) -> Callable[[int], firm.Panel]:
    return lambda seed: synthmkt.tradable(seed, **settings).panel


def _drifting(seed: int) -> firm.Panel:
    shape: dict[str, Any] = {"themes": 4, "own_noise": (1, 1, 1), "names": 200, "months": 180}
    return synthmkt.drifting(
        seed, volatility=0.08, persistence=(0.3, 0.7, 0.9, 0.95), **shape
    ).panel


def _fresh_noise(seed: int) -> firm.Panel:
    panel = _tradable(persistence=(0.95, 0.9, 0.98, 0.5), information=(0.05, 0.05, 0.04, 0.03))(
        seed
    )
    noise = np.random.default_rng([seed, 9]).standard_normal(panel.X.shape)
    return panel.replace(X=panel.X + 1.7 * noise)


SETTLED = {
    "four speeds": _tradable(),
    "factor risk": _tradable(
        information=(0.04, 0.05, 0.05, 0.03), factor_risk=(0, 0.1, 0.15, 0.05)
    ),
    "fast is good": _tradable(information=(0.08, 0.03, 0.01, 0), factor_risk=0.04),
    "slow is good": _tradable(information=(0, 0, 0.04, 0.05), factor_risk=0.04),
    "alike": _tradable(information=[0.035] * 4, persistence=0.8, factor_risk=0.04),
    "alike and fast": _tradable(information=[0.04] * 4, persistence=0.2),
    "weak": _tradable(information=[0.02] * 4, persistence=(0.3, 0.5, 0.7, 0.9), factor_risk=0.05),
    "faint and fast": _tradable(information=[0.012] * 4, persistence=0.1),
    "forty names": _tradable(information=[0.05] * 6, persistence=0.6, names=40, factor_risk=0.05),
    "drifting": _drifting,
    "fresh noise": _fresh_noise,
}


def race(panel: firm.Panel, min_history: int, per_year: int) -> pd.DataFrame:
    """Return the net Sharpe ratio of ``net`` and of each fixed choice, with a row for each cost."""
    run = partial(firm.compare, panel, min_history=min_history, periods_per_year=per_year)
    returns = panel.y  # in every panel here, what is paid until the next date
    rows: dict[int, dict[str, float]] = {cost: {} for cost in COSTS}
    for cost in COSTS:
        table = run(["net"], costs=trading.Costs(0, cost / 1e4, 0)).table
        rows[cost] = {"net": table["net_sharpe"]["net"], "se": table["se"]["net"]}
    fitted = run(firm.rules.DEFAULT, periods_per_year=None)
    for rule in firm.rules.DEFAULT:
        scores = fitted.composite(rule).to_numpy()
        r = returns[-len(scores) :]
        paid = np.isfinite(r).any(axis=1)
        for rate in RATES:
            book = trading.positions(scores, rate)[paid]
            earned = trading.backtest(book, np.nan_to_num(r[paid]), 0, ONE_POINT, drift=True)
            gross, one_point = earned["gross"].to_numpy(), earned["gross"] - earned["netted"]
            net = gross[:, None] - np.outer(one_point, COSTS)
            found = net.mean(axis=0) / net.std(axis=0, ddof=1) * np.sqrt(per_year)
            for cost, sharpe in zip(COSTS, found, strict=True):
                rows[cost][f"{rule} at {rate}"] = sharpe
    return pd.DataFrame(rows).T.rename_axis("cost")


def on_unseen_worlds(seed: int) -> pd.DataFrame:
    history, per_year = unseen_trading.MIN_HISTORY, unseen_trading.PERIODS
    worlds = unseen_trading.WORLDS.items()
    tables = {name: race(make(seed), history[name], per_year[name]) for name, make in worlds}
    return pd.concat(tables, names=["world"])


def on_settled_worlds(seed: int) -> pd.DataFrame:
    tables = {name: race(make(seed), 60, 12) for name, make in SETTLED.items()}
    return pd.concat(tables, names=["world"])


def on_real_prices(which: int) -> pd.DataFrame:
    if which == 0:
        frame = datasets.return_signals(datasets.french_returns())
        table = race(firm.Panel.from_frame(frame, "month", "portfolio"), 60, 12)
    else:
        prices = datasets.daily_prices()
        signals = datasets.price_signals(prices)
        table = race(firm.Panel.from_wide(signals, prices, target_kind="prices", lag=1), 1260, 252)
    return pd.concat({["monthly", "daily"][which]: table}, names=["world"])


def means(sharpes: pd.DataFrame) -> pd.DataFrame:
    return sharpes.groupby(["world", "cost"], sort=False).mean()


def shortfalls(sharpes: pd.DataFrame) -> pd.DataFrame:
    mean = means(sharpes).drop(columns="se")
    return mean.rsub(mean.drop(columns="net").max(axis=1), axis=0)


def where_money_is_made(sharpes: pd.DataFrame) -> pd.DataFrame:
    best = means(sharpes).drop(columns=["net", "se"]).max(axis=1)
    return sharpes[sharpes.index.droplevel("seed").isin(best.index[best > 0])]


def ratio(sharpes: pd.DataFrame) -> float:
    worst = shortfalls(sharpes).max()
    return float(worst["net"] / worst.drop("net").min())


def against_the_aims(sharpes: pd.DataFrame, resample: bool = True) -> dict[str, str]:
    worst, seeds = shortfalls(sharpes).max(), sharpes.index.unique("seed")
    safest = worst.drop("net").idxmin()
    gain = (sharpes["net"] - sharpes[UNSMOOTHED]).groupby(["world", "cost"])
    lowest, scatter, error = gain.mean().idxmin(), "", ""
    if resample:
        resamples = np.random.default_rng(0).choice(seeds, (300, len(seeds)))
        low, high = np.quantile([ratio(sharpes.loc[each]) for each in resamples], [0.05, 0.95])
        scatter, error = f" ({low:.2f} to {high:.2f})", f" ({gain.sem()[lowest]:.3f})"
    return {
        "Worst shortfall": f"{worst['net']:.2f}",
        "The safest's": f"{worst[safest]:.2f} ({safest})",
        "Ratio (90% range)": f"{ratio(sharpes):.2f}{scatter}",
        "Lowest gain over equal weights (standard error)": f"{gain.mean()[lowest]:+.3f}{error}",
    }


def table(sharpes: pd.DataFrame) -> str:
    cells = means(sharpes)["net"].map("{:z.2f}".format)
    cells += shortfalls(sharpes)["net"].map(" ({:z.2f})".format)
    return cells.unstack(sort=False).add_suffix(" bp").to_markdown()


def in_full(sharpes: pd.DataFrame) -> str:
    mean = means(sharpes)
    fixed = mean.drop(columns=["net", "se"])
    shown = mean[["net", "se", UNSMOOTHED]].assign(shortfall=shortfalls(sharpes)["net"])
    shown["best fixed choice"] = fixed.idxmax(axis=1)
    return shown.reset_index().to_markdown(index=False, floatfmt="z.2f")


def page(later: pd.DataFrame, real: pd.DataFrame, settled: pd.DataFrame) -> str:
    aims = {
        "Written without sight of it": against_the_aims(later),
        "The same, where money is made": against_the_aims(where_money_is_made(later)),
        "Settled on": against_the_aims(settled),
        "Real prices": against_the_aims(real, resample=False),
    }
    worlds = unseen_trading.WORLDS.items()
    return TEXT.format(
        rivals=len(RATES) * len(firm.rules.DEFAULT),
        rules=len(firm.rules.DEFAULT),
        rates=", ".join(map(str, RATES)),
        aims=pd.DataFrame(aims).T.rename_axis("Worlds").to_markdown(disable_numparse=True),
        draws=len(later.index.unique("seed")),
        unseen=table(later),
        worlds="\n".join(f"- **{name}.** {make.__doc__}" for name, make in worlds),
        real=in_full(real),
        settled=table(settled),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=20)
    draws = parser.parse_args().draws
    later = pd.DataFrame(experiments.repeat(on_unseen_worlds, draws, FIRST_SEED))
    real = pd.DataFrame(experiments.repeat(on_real_prices, 2))
    settled = pd.DataFrame(experiments.repeat(on_settled_worlds, draws, FIRST_SEED))
    text = page(later, real, settled)
    PAGE.write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
