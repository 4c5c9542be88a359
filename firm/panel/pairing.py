"""Join two calendars: where each signal's target starts, and when it is known."""

import numpy as np
import pandas as pd

from firm._base.arrays import Positions
from firm.panel.calendar import AS_GIVEN, Calendar
from firm.panel.timeline import (
    LONGEST_HOLIDAY,
    UNITS,
    are_days,
    bucket,
    in_days,
    in_weekdays,
    unit_of,
)

OFTEN = 0.25  # of the dates; more than holidays could explain


def starting_rows(signals: Calendar, target: Calendar, kind: str, period: str | None) -> Positions:
    """Return the target's row for each date of the signals, or -1.

    It is the row of that date, or else the next within a few days. Failing those, a weekly or
    monthly target may have dated the same period a little earlier, as on Friday for Sunday.
    """
    own, theirs = _on_one_clock(signals, target, period)
    s, t = in_days(own), in_days(theirs)
    earlier = np.searchsorted(t, s) - 1
    later = np.searchsorted(t, t[np.minimum(earlier + 1, len(t) - 1)], side="right") - 1
    if not (isinstance(own, pd.DatetimeIndex) and isinstance(theirs, pd.DatetimeIndex)):
        return _checked(np.where(t[later] == s, later, -1), signals, target, own, theirs)

    # No two dates may share a row.
    next_is_free = (t[later] >= s) & (t[later] < np.append(s[1:], np.inf))
    last_is_free = (earlier >= 0) & (t[earlier] > np.append(-np.inf, s[:-1]))
    use_next = next_is_free & (t[later] - s <= LONGEST_HOLIDAY)
    use_last = np.zeros(len(s), dtype=bool)
    if target.step >= UNITS["W"]:
        unit = str(unit_of(target.step))
        reach = np.inf if period == unit else LONGEST_HOLIDAY
        mine, its = bucket(own, unit), bucket(theirs, unit)
        next_in_period = next_is_free & (its[later] == mine) & (t[later] - s <= reach)
        use_last = last_is_free & (its[earlier] == mine) & (s - t[earlier] <= reach)
        # A price on the 1st can follow a signal on the 31st. A label for February cannot.
        labelled = kind == "forward" or period == unit
        use_next = next_in_period if labelled else use_next | next_in_period
    start = np.where(use_next, later, np.where(use_last, earlier, -1))

    too_soon = (start >= 0) & (in_weekdays(theirs)[start] < in_weekdays(own))
    if period is None and too_soon.sum() > max(OFTEN * np.sum(start >= 0), 1):
        k = int(too_soon.argmax())
        raise ValueError(
            f"the signals of {signals.labels[k]} come after the target's row of "
            f"{target.labels[start[k]]}, so trading there would be look-ahead. If they were known "
            f"by then, pass period={unit_of(target.step)!r}"
        )
    return _checked(start, signals, target, own, theirs)


def dates_until_known(
    signals: Calendar, target: Calendar, start: Positions, span: int, period: str | None
) -> int:
    """Return the most dates of the signals that pass before a target of ``span`` rows is known."""
    own, theirs = _on_one_clock(signals, target, period)
    rows, dated = target.rows, np.flatnonzero(start >= 0)
    complete = dated[rows[start[dated]] + span <= rows[-1]]
    if not complete.size:
        return span
    # A row is known on the first date that does not come before it.
    known_on = np.searchsorted(in_days(own), in_days(theirs))
    end = np.searchsorted(rows, rows[start[complete]] + span, side="right") - 1
    return int(np.max(known_on[end] - complete, initial=1))


def latest_rows(dates: Calendar, other: Calendar, what: str) -> Positions:
    """Return the latest row of a list, such as an index's members, that each date could know."""
    own, theirs = _on_one_clock(dates, other, AS_GIVEN, what)
    rows = np.searchsorted(in_days(theirs), in_days(own), side="right") - 1
    if dates.step >= UNITS["W"] and isinstance(own, pd.DatetimeIndex):
        # A list for Sunday the 31st serves on Friday the 29th. One for Sunday the 1st does not.
        unit, later = str(unit_of(dates.step)), np.minimum(rows + 1, len(theirs) - 1)
        same_period = bucket(pd.DatetimeIndex(theirs), unit)[later] == bucket(own, unit)
        rows = np.where(same_period & (in_weekdays(theirs)[later] <= in_weekdays(own)), later, rows)
    if rows[-1] < 0:
        raise ValueError(f"{what} begins on {other.labels[0]}, after the panel's last date")
    return rows


def _on_one_clock(
    first: Calendar, second: Calendar, period: str | None, what: str = "the target"
) -> tuple[pd.Index, pd.Index]:
    own, theirs = first.times, second.times
    example = f"the signals have dates like {first.labels[0]}, and {what} like {second.labels[0]}"
    if isinstance(own, pd.DatetimeIndex) != isinstance(theirs, pd.DatetimeIndex):
        raise ValueError(f"{example}; convert one of them, as with pd.to_datetime")
    if not (isinstance(own, pd.DatetimeIndex) and isinstance(theirs, pd.DatetimeIndex)):
        return own, theirs
    if are_days(own) != are_days(theirs):
        # A time in UTC is often some other zone's midnight, and so the day before.
        if period is None and (are_days(theirs) or str(theirs.tz) == "UTC"):
            raise ValueError(
                f"{example}, so it is not clear which came first. Pass period='D' to pair them by "
                "their day as shown, with lag=1 if a signal comes after that day's price"
            )
        return own.tz_localize(None).normalize(), theirs.tz_localize(None).normalize()
    if (own.tz is None) != (theirs.tz is None):
        raise ValueError(f"{example}; give both a time zone, with tz_localize")
    return (own.tz_convert("UTC"), theirs.tz_convert("UTC")) if own.tz else (own, theirs)


def _checked(
    start: Positions, signals: Calendar, target: Calendar, own: pd.Index, theirs: pd.Index
) -> Positions:
    """Refuse calendars that miss each other, though the target's is as fine as the signals'."""
    s, t = in_days(own), in_days(theirs)
    due = (s >= t[0]) & (s <= t[-1]) & (np.diff(in_weekdays(own), prepend=-np.inf) > 0)
    missed = due & (start < 0)
    as_fine = target.step < 1.5 * signals.step
    if (start < 0).all() or (as_fine and missed.sum() > OFTEN * due.sum()):
        k = missed.argmax()
        nearest = target.labels[np.abs(t - s[k]).argmin()]
        unit = unit_of(target.step) if isinstance(own, pd.DatetimeIndex) else None
        advice = f"if they are the same period, pass period={unit!r}" if unit else "restamp one"
        raise ValueError(
            f"the target has no row for the signals of {signals.labels[k]}, among "
            f"{np.sum(start < 0)} such dates; its nearest is {nearest}, and {advice}"
        )
    return start
