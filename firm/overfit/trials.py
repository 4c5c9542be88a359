"""Check a table of trials' returns."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import Array, floats, ratio
from firm._base.foreign import as_pandas

FEWEST_DATES = 20  # with fewer, a run of gains says nothing about what the numbers are


def read_trials(returns: ArrayLike, must_vary: bool = True) -> tuple[Array, pd.Index]:
    """Return (dates, trials) as an array in time order, and the trials' labels."""
    frame = as_pandas(returns)
    values = floats(frame, "returns", "(dates, trials)")
    dates, trials = frame.axes if hasattr(frame, "axes") else map(pd.RangeIndex, values.shape)
    if not np.isfinite(values).all():
        t, k = np.argwhere(~np.isfinite(values))[0].tolist()
        raise ValueError(
            f"trial {trials[k]!r} has a missing or infinite return on date {dates[t]}; keep the "
            "dates that all trials share, or put 0 where a trial held nothing"
        )
    moves = varies(values)
    if must_vary and not moves.all():
        raise ValueError(
            f"the returns of trial {trials[int(moves.argmin())]!r} never vary; drop it"
        )
    if isinstance(dates, pd.DatetimeIndex | pd.PeriodIndex) and not dates.is_monotonic_increasing:
        values = values[dates.argsort(kind="stable")]
    return values, trials


def varies(values: Array) -> Any:
    """Tell which series move by more than the rounding left by a ratio of prices, unlike cash."""
    return np.ptp(values, axis=0) > 1e-9 * np.abs(values[0])


def require_returns(r: Array, labels: pd.Index) -> None:
    """Running totals, prices and 1 + returns would all show a huge and false Sharpe ratio."""
    T = len(r)
    if T < FEWEST_DATES:
        return
    mean, sd = r.mean(axis=0), r.std(axis=0)
    # An interest rate is slow and never loses, but it is small beside the other returns.
    small = (sd < np.median(sd) / 4) & (mean < np.median(sd))
    like_cash = small | ~varies(r)
    # A running total's correlation with its last value nears 1 as it lengthens. Chance's nears 0.
    follows = np.where(like_cash, 0.0, autocorrelation(r, 1))
    one_does = follows.max() > max(0.85, 4.5 / np.sqrt(T))
    if one_does or np.median(follows) > max(1 - 15 / T, 0.6):
        raise ValueError(
            f"trial {labels.tolist()[follows.argmax()]!r} correlates at {follows.max():.2f} with "
            "its own last value; this needs each period's return, and not a running total, a "
            "price, a row number or returns that overlap for long"
        )
    never_loses = (r.min(axis=0) > 0) & (mean > 0.5) & ~like_cash
    all_near_one = r.size > 1000 and abs(mean.mean() - 1) < 0.1 and np.median(sd) < 1.5
    if never_loses.any() or all_near_one:
        k = int(never_loses.argmax())
        raise ValueError(
            f"trial {labels.tolist()[k]!r} averages {mean[k]:.2f} a period; this needs each "
            "period's return, and not a price or 1 + the return. Divide per cent by 100"
        )


def autocorrelation(r: Array, lag: int) -> Array:
    """Return each column's correlation with itself ``lag`` dates earlier."""
    deviation = np.where(varies(r), r - r.mean(axis=0), 0.0)
    products = np.einsum("tk,tk->k", deviation[lag:], deviation[:-lag])
    return ratio(products, np.einsum("tk,tk->k", deviation, deviation))


def independent_dates(r: Array, best: int) -> int:
    """``T / (1 + 2 sum(rho))``: what the best trial's dates are worth, if returns run in streaks.

    ``rho`` are the autocorrelations, up to the first that is not positive. They are the mean over
    the trials, or the best one's own if that gives fewer dates. They count only if the first is
    beyond chance, so independent returns keep all their dates.
    """
    T = len(r)
    inflations = []
    for series in (r, r[:, [best]]):
        total = 0.0
        for lag in range(1, T // 4):
            rho = autocorrelation(series, lag).mean() + 1 / T  # an estimate runs that much low
            if rho <= (2.5 / np.sqrt(T) if lag == 1 else 0):
                break
            total += rho
        inflations.append(1 + 2 * total)
    return max(round(T / max(inflations)), 2)
