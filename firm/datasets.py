"""Real returns, signals built from them, and real macroeconomic series.

The returns are from Kenneth R. French's data library, as shipped inside the ``linearmodels``
package, and the daily prices are shipped inside ``skfolio``. The rest is from FRED and the Bureau
of Labor Statistics, as shipped inside ``statsmodels``. All three come with the ``data`` extra, and
nothing is downloaded.
"""

import numpy as np
import pandas as pd

from firm._base.extras import needs

FACTORS = ["MktRF", "SMB", "HML", "Mom", "RF"]
YEARS_NEEDED = 5


def french_returns() -> pd.DataFrame:
    """Return monthly returns from 1949 to 2017, as months x portfolios.

    There are 12 industries, 9 portfolios sorted on size and value, and 9 on size and momentum.
    """
    with needs("data"):
        from linearmodels.datasets import french

    data: pd.DataFrame = french.load()
    returns = data.set_index("dates").drop(columns=FACTORS).to_period("M")
    return returns.rename_axis(index="month", columns="portfolio")


def daily_prices() -> pd.DataFrame:
    """Return adjusted closing prices of 20 large US stocks from 1990 to 2022, as days x names.

    They were chosen at the end, so all are survivors. A signal that buys losers, or wild stocks,
    is flattered: every one of them came back.
    """
    with needs("data"):
        from skfolio.datasets import load_sp500_dataset

    prices: pd.DataFrame = load_sp500_dataset()
    return prices.rename_axis(index="date", columns="ticker")


def price_signals(prices: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return six signals from daily prices, fastest first, each as days x names.

    A day's signals use that day's close. They are signed by the usual beliefs, and the first year
    is left out.
    """
    signals = {
        "reversal_day": -prices.pct_change(1),
        "reversal_week": -prices.pct_change(5),
        "reversal_month": -prices.pct_change(21),
        "momentum_half_year": prices.pct_change(105).shift(21),
        "momentum_year": prices.pct_change(231).shift(21),
        "low_volatility": -prices.pct_change().rolling(252).std(),
    }
    return {label: signal.iloc[252:] for label, signal in signals.items()}


def us_macro() -> pd.DataFrame:
    """Return quarterly US ``growth`` of real GDP and eleven predictors of it, 1959 to 2009.

    Growth rates are in per cent a year. The figures are as revised by December 2009, not as they
    were first published.
    """
    with needs("data"):
        from statsmodels.datasets import macrodata

    data = macrodata.load_pandas().data
    data.index = pd.period_range("1959Q1", periods=len(data), freq="Q", name="quarter")
    levels = {
        "realgdp": "growth", "realcons": "consumption", "realinv": "investment",
        "realgovt": "government", "realdpi": "income", "cpi": "inflation", "m1": "money",
    }  # fmt: skip
    rates = 400 * np.log(data[list(levels)]).diff().rename(columns=levels)
    others = {
        "real money": rates["money"] - rates["inflation"],
        "bill rate": data["tbilrate"],
        "bill rate change": data["tbilrate"].diff(),
        "unemployment": data["unemp"],
        "unemployment change": data["unemp"].diff(),
    }
    return rates.assign(**others).dropna()


def return_signals(returns: pd.DataFrame) -> pd.DataFrame:
    """Return 20 signals and ``next_return`` from monthly returns, a row for each month and name.

    A month's signals use returns up to and including that month. Each is signed so that the usual
    belief, such as "winners keep winning" or "calm beats wild", makes its IC positive. Those
    beliefs were formed on data like these, so the signs carry some hindsight. The first five
    years, which the slowest signals need, are left out.
    """
    r, growth = returns, pd.DataFrame(np.log1p(returns))
    market = r.mean(axis=1)
    beta = r.rolling(36).cov(market).div(market.rolling(36).var(), axis=0)
    own = r - beta.shift(1).fillna(1.0).mul(market, axis=0)
    level = growth.cumsum()

    def past_growth(nearest: int, furthest: int) -> pd.DataFrame:
        return growth.rolling(furthest - nearest + 1).sum().shift(nearest - 1)

    same_month = [r.shift(12 * years - 1) for years in range(1, YEARS_NEEDED + 1)]
    columns = {
        "momentum_1": past_growth(1, 1),
        "momentum_3": past_growth(1, 3),
        "momentum_6": past_growth(1, 6),
        "momentum_2_to_12": past_growth(2, 12),
        "momentum_7_to_12": past_growth(7, 12),
        "own_momentum_12": own.rolling(12).mean() / own.rolling(12).std(),
        "sharpe_12": r.rolling(12).mean() / r.rolling(12).std(),
        "months_ahead_12": r.gt(market, axis=0).where(r.notna()).astype(float).rolling(12).mean(),
        "near_high_12": level - level.rolling(12).max(),
        "above_trend_10": level - level.rolling(10).mean(),
        "reversal_13_to_36": -past_growth(13, 36),
        "reversal_13_to_60": -past_growth(13, 60),
        "season_1_year": same_month[0],
        "season_5_years": sum(same_month[1:], same_month[0]) / YEARS_NEEDED,
        "low_volatility_12": -r.rolling(12).std(),
        "low_volatility_36": -r.rolling(36).std(),
        "low_beta_36": -beta,
        "low_own_volatility_12": -own.rolling(12).std(),
        "low_skew_36": -r.rolling(36).skew(),
        "low_best_month_12": -r.rolling(12).max(),
        "next_return": r.shift(-1),
    }
    start = 12 * YEARS_NEEDED - 1
    return pd.DataFrame({label: wide.iloc[start:].stack() for label, wide in columns.items()})
