"""Build a target from prices or from past returns."""

import numpy as np
import pandas as pd

from firm._base.arrays import Array, Positions, ratio, whole_number

KINDS = ["forward", "prices", "returns"]
LONGEST_HOLIDAY = pd.Timedelta(days=4)


def forward_returns(
    values: Array, kind: str, horizon: int, lag: int, names: pd.Index | None = None
) -> Array:
    """Return, for each date t, the return from date ``t + lag`` to date ``t + lag + horizon``.

    ``values`` is (dates, names). It holds ``"prices"``, or ``"returns"`` that each end on their
    date, or ``"forward"`` returns that need no work. Nothing missing is filled in, but a
    total loss needs no later data.

    >>> forward_returns(np.array([[100.0], [110], [121]]), "prices", 1, 0).ravel().round(2)
    array([0.1, 0.1, nan])
    """
    span = whole_number(horizon, "horizon", least=1) + whole_number(lag, "lag", least=0)
    if kind not in KINDS:
        raise ValueError(f"target_kind must be one of {KINDS}, not {kind!r}")
    if kind == "forward":
        if lag:
            raise ValueError("lag is for prices or returns; a forward target has its lag built in")
        return values
    values = np.where(np.isfinite(values), values, np.nan)
    lowest, forward = np.fmin.reduce(values, axis=None), np.full(values.shape, np.nan)
    if kind == "prices" and lowest < 0:
        raise ValueError(f"there is a price of {lowest:g}; are these returns, or signed prices?")
    if kind == "returns" and lowest < -1:
        raise ValueError(f"there is a return of {lowest:g}; if these are per cent, divide by 100")
    if span < len(values) and kind == "prices":
        values = _after_total_losses(values, names)
        forward[:-span] = ratio(values[span:], values[lag:-horizon], np.nan) - 1
    elif span < len(values):
        windows = np.lib.stride_tricks.sliding_window_view(1 + values[lag + 1 :], horizon, axis=0)
        forward[:-span] = np.where((windows == 0).any(axis=-1), 0, windows.prod(axis=-1)) - 1
    return forward


def _after_total_losses(prices: Array, names: pd.Index | None) -> Array:
    """A price of 0 is a name that has not listed yet, or one that is lost for good."""
    listed = np.logical_or.accumulate(prices > 0)
    lost = np.logical_or.accumulate(listed & (prices == 0))
    if (revived := (lost & (prices > 0)).any(axis=0)).any():
        name = revived.argmax() if names is None else repr(names.tolist()[revived.argmax()])
        raise ValueError(
            f"name {name} has a price of 0 and trades again later; if 0 stands for a missing "
            "price, use replace(0, np.nan), and if it is another company, give it its own name"
        )
    return np.where(lost, 0.0, np.where(listed, prices, np.nan))


def starting_rows(dates: pd.Index, calendar: pd.Index, kind: str) -> Positions:
    """Return each date's row in the calendar, or -1. A holiday gets the next row."""
    if kind != "forward" and isinstance(calendar, pd.DatetimeIndex):
        return calendar.get_indexer(dates, "bfill", tolerance=LONGEST_HOLIDAY)
    return calendar.get_indexer(dates)


def dates_until_known(dates: pd.Index, calendar: pd.Index, start: Positions, span: int) -> int:
    """Return the most ``dates`` that pass before a target of ``span`` calendar rows is complete."""
    complete = np.flatnonzero((start >= 0) & (start + span < len(calendar)))
    known = np.asarray(dates.searchsorted(calendar[start[complete] + span]))
    return int((known - complete).max(initial=1))
