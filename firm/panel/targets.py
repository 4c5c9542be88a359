"""Build a target from prices or from past returns."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from firm._base.arrays import Array, ratio, whole_number

KINDS = ["forward", "prices", "returns"]


def require_target(kind: str, horizon: int, lag: int) -> None:
    whole_number(horizon, "horizon", least=1)
    whole_number(lag, "lag", least=0)
    if kind not in KINDS:
        raise ValueError(f"target_kind must be one of {KINDS}, not {kind!r}")
    if kind == "forward" and lag:
        raise ValueError("lag is for prices or returns; a forward target has its lag built in")


def forward_returns(values: Array, kind: str, horizon: int, lag: int, names: pd.Index) -> Array:
    """``y[t] = P[t + lag + horizon] / P[t + lag] - 1``, from (dates, names) of any ``kind``.

    A name whose data stop on the way earns what it had earned by then, so its last return counts.
    That uses nothing later than the target's own end, not even whether the name comes back.

    >>> prices = np.array([[100, 1], [110, 1], [55, 1], [np.nan, 1], [np.nan, 1]])
    >>> forward_returns(prices, "prices", 2, 0, pd.Index(["A", "B"]))[:, 0]
    array([-0.45, -0.5 ,   nan,   nan,   nan])
    """
    if kind == "forward":
        return values
    values = np.where(np.isfinite(values), values, np.nan)
    lowest = np.fmin.reduce(values, axis=None)
    if kind == "prices" and lowest < 0:
        raise ValueError(f"there is a price of {lowest:g}; are these returns, or signed prices?")
    if kind == "returns" and lowest < -1:
        raise ValueError(f"there is a return of {lowest:g}; if these are per cent, divide by 100")
    span = lag + horizon
    y = np.full(values.shape, np.nan)
    if span < len(values):
        if kind == "prices":
            growth = _from_prices(after_total_losses(values, names)[lag:], horizon)
        else:
            growth = _from_returns(values[lag + 1 :], horizon)
        growth[np.isnan(values[span:]).all(axis=1)] = np.nan  # the data stopped, not the names
        y[:-span] = growth - 1
    return y


def _from_prices(P: Array, horizon: int) -> Array:
    row = np.arange(len(P))[:, None]
    last_seen = np.maximum.accumulate(np.where(np.isnan(P), 0, row))[horizon:]
    end = np.where(last_seen > row[:-horizon], np.take_along_axis(P, last_seen, axis=0), np.nan)
    return ratio(end, P[:-horizon], np.nan)


def _from_returns(r: Array, horizon: int) -> Array:
    seen = sliding_window_view(np.isfinite(r), horizon, axis=0)
    growth = sliding_window_view(1 + np.nan_to_num(r), horizon, axis=0).prod(axis=-1)
    stopped = seen.any(axis=-1) & ~seen[:, :, -1]
    return np.where(seen.all(axis=-1) | stopped | (growth == 0), growth, np.nan)


def after_total_losses(prices: Array, names: pd.Index) -> Array:
    """A price of 0 is a name that has not listed yet, or one that is lost for good."""
    listed = np.logical_or.accumulate(prices > 0)
    lost = np.logical_or.accumulate(listed & (prices == 0))
    revived = (lost & (prices > 0)).any(axis=0)
    if revived.any():
        raise ValueError(
            f"name {names.tolist()[revived.argmax()]!r} has a price of 0 and trades again later; "
            "if 0 stands for a missing price, use replace(0, np.nan), and if it is another "
            "company, give it its own name"
        )
    return np.where(lost, 0.0, np.where(listed, prices, np.nan))
