"""Put dates of any kind on one line, so that they can be measured and compared."""

import numpy as np
import pandas as pd

from firm._base.arrays import Array
from firm.panel.dates import spelled_dates

LONGEST_HOLIDAY = 4  # days
# The calendar's units, each with the fewest weekdays that a step of about its length has.
UNITS = {"Y": 200, "Q": 50, "M": 15, "W": 4, "D": 0.8}


def timeline(labels: pd.Index) -> pd.Index:
    """Return labels as timestamps, or as they are if they only count.

    A month or a quarter stands at its last day. Midnight is a date and not an instant, so it loses
    its time zone: the 31st in Berlin is the 31st in London.
    """
    labels = spelled_dates(labels)
    if isinstance(labels, pd.DatetimeIndex) and labels.max().year > 2200:
        raise ValueError(f"the date {labels.max()} looks like a code for none; drop its rows")
    if isinstance(labels, pd.PeriodIndex):
        whole_days = (labels.start_time == labels.start_time.normalize()).all()
        return labels.end_time.normalize() if whole_days else labels.start_time
    if isinstance(labels, pd.DatetimeIndex) and are_days(labels):
        return labels.tz_localize(None)
    return labels


def are_days(times: pd.Index) -> bool:
    """Are these dates with no time of day?"""
    if not isinstance(times, pd.DatetimeIndex):
        return False
    clock = times.tz_localize(None)
    return bool((clock == clock.normalize()).all())


def in_days(times: pd.Index) -> Array:
    """Return a number for each time: days on its own clock, or the count itself."""
    if isinstance(times, pd.DatetimeIndex):
        times = times.tz_localize(None) - pd.Timestamp(0)
    if isinstance(times, pd.TimedeltaIndex):
        times = times / pd.Timedelta(days=1)
    return times.to_numpy(dtype=float)


def in_weekdays(times: pd.Index) -> Array:
    """Like ``in_days``, on a clock that stops for the weekend: Sunday stands with Friday."""
    days = in_days(times)
    if not isinstance(times, pd.DatetimeIndex):
        return days
    whole = np.floor(days).astype("datetime64[D]")
    return np.busday_count(np.datetime64(0, "D"), whole + 1) + days % 1


def unit_of(step: float) -> str | None:
    """Return the calendar's unit for a step in weekdays, or nothing if it is under a day."""
    return next((unit for unit, least in UNITS.items() if step >= least), None)


def bucket(times: pd.DatetimeIndex, unit: str) -> np.ndarray:
    """Number the year, quarter, month, week, day or weekday (``"B"``) of each time."""
    if unit == "B":  # a weekend goes with the Monday after it, when its news can be traded
        return np.busday_count(np.datetime64(0, "D"), np.floor(in_days(times)).astype("M8[D]"))
    return np.asarray(times.tz_localize(None).to_period(unit).astype("int64"))
