"""Check a table of trials' returns."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import Array, floats
from firm.crosssection.ic import ic_series


def read_trials(returns: ArrayLike, must_vary: bool = True) -> tuple[Array, pd.Index]:
    """Return (dates, trials) as an array, and the trials' labels."""
    values = floats(returns, "returns", "(dates, trials)")
    labelled = isinstance(returns, pd.DataFrame)
    dates, trials = returns.axes if labelled else map(pd.RangeIndex, values.shape)  # type: ignore[union-attr]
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


def require_returns(values: Array, labels: pd.Index) -> None:
    """Levels, row numbers and overlapping returns would all show a huge and false DSR."""
    follows = np.nan_to_num(ic_series(values[1:].T, values[:-1].T))
    if follows.max() > max(0.8, 4.5 / np.sqrt(len(values))):
        raise ValueError(
            f"trial {labels.tolist()[follows.argmax()]!r} correlates at {follows.max():.2f} with "
            "its own last value; this needs each period's return, and not a running total, a "
            "row number or returns that overlap"
        )
