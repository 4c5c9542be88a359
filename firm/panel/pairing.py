"""Join two calendars: where each signal's target starts, and when it is known."""

import numpy as np
import pandas as pd

from firm._base.arrays import Positions
from firm.panel.calendar import CLOSE, Calendar
from firm.panel.clocks import CLOSES, on_one_clock, require_clear_order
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


def starting_rows(
    signals: Calendar, target: Calendar, kind: str, lag: int = 0, period: str | None = None
) -> Positions:
    """Return the target's row for each date of the signals, or -1.

    It is the row of that date, or else the next, if that comes soon. A weekly or monthly target may
    instead have dated the same period a little earlier, as on Friday for Sunday.
    """
    own, theirs = on_one_clock(signals, target)
    if period is None:
        require_clear_order(signals, target)
    s, t = in_days(own), in_days(theirs)
    earlier = np.searchsorted(t, s) - 1
    later = np.searchsorted(t, t[np.minimum(earlier + 1, len(t) - 1)], side="right") - 1
    if not (isinstance(own, pd.DatetimeIndex) and isinstance(theirs, pd.DatetimeIndex)):
        return _checked(np.where(t[later] == s, later, -1), signals, target, own, theirs)

    # No two dates may share a row.
    next_is_free = (t[later] >= s) & (t[later] < np.append(s[1:], np.inf))
    last_is_free = (earlier >= 0) & (t[earlier] > np.append(-np.inf, s[:-1]))
    wait = t[later] - s
    if target.step < UNITS["W"]:  # a monthly signal can wait out a week's closure
        soon = wait <= np.fmax(LONGEST_HOLIDAY, signals.step / 2)
        return _checked(np.where(next_is_free & soon, later, -1), signals, target, own, theirs)

    unit = str(unit_of(target.step))
    mine, its = bucket(own, unit), bucket(theirs, unit)
    # A price on the 1st can follow a signal on the 31st. A label for February cannot.
    soon = (wait <= LONGEST_HOLIDAY) & ((its[later] == mine) | (kind != "forward"))
    just_before = (its[earlier] == mine) & (s - t[earlier] <= min(LONGEST_HOLIDAY, target.step - 2))
    if target.step < CLOSE * signals.step:  # weekly prices, for monthly signals
        soon = (wait <= signals.step / 2) & (kind != "forward") | soon
    if not CLOSE < target.step / signals.step < 1 / CLOSE:  # then no holiday explains a lead
        just_before &= in_weekdays(theirs)[earlier] == in_weekdays(own)
    choices = [next_is_free & soon, last_is_free & just_before, next_is_free & (period == unit)]
    start = np.select(choices, [later, earlier, later], default=-1)
    start[1:][start[1:] <= np.maximum.accumulate(start)[:-1]] = -1

    too_soon = (start >= 0) & (in_weekdays(theirs)[start] < in_weekdays(own))
    if not lag and too_soon.sum() > max(OFTEN * np.sum(start >= 0), 1):
        k = int(too_soon.argmax())
        raise ValueError(
            f"the signals of {signals.labels[k]} come after the target's row of "
            f"{target.labels[start[k]]}, so trading there would be look-ahead. If they were known "
            "by then, give them the target's dates. If not, build the target from prices with lag=1"
        )
    return _checked(start, signals, target, own, theirs)


def dates_until_known(
    signals: Calendar, target: Calendar, start: Positions, span: int | Positions
) -> Positions:
    """Return how many dates to wait for a target of ``span`` rows, on each date and one more.

    Months differ in length. Each date waits as long as any target has taken so far, so that a
    longer month to come changes nothing before it.
    """
    own, theirs = on_one_clock(signals, target)
    rows, dated = target.rows, np.flatnonzero(start >= 0)
    ends = rows[start[dated]] + span
    if ends[0] > rows[-1]:
        return np.full(len(start) + 1, np.max(span))
    s, t = in_days(own), in_days(theirs)
    known_on = np.searchsorted(s, t[np.searchsorted(rows, ends, side="right") - 1])
    known_on[ends > rows[-1]] = np.searchsorted(s, t[-1], side="right")  # at the soonest
    waits = np.maximum(known_on - dated, 1)

    today = np.arange(len(start) + 1)
    finished = np.searchsorted(known_on, today, side="right")
    longest = np.maximum.accumulate(np.append(waits[0], waits))[finished]
    oldest_running = np.append(dated, len(start))[finished]
    return np.maximum(longest, today - oldest_running + 1)


def latest_rows(dates: Calendar, other: Calendar, what: str) -> Positions:
    """Return the latest row of a list, such as an index's members, that each date could know."""
    own, theirs = on_one_clock(dates, other, what)
    s = in_days(own)
    rows = np.searchsorted(in_days(theirs), s, side="right") - 1
    if dates.step >= UNITS["W"] and isinstance(own, pd.DatetimeIndex):
        # A list for Sunday the 31st serves on Friday the 29th. One for Sunday the 1st does not.
        unit, later = str(unit_of(dates.step)), np.minimum(rows + 1, len(theirs) - 1)
        same_period = bucket(pd.DatetimeIndex(theirs), unit)[later] == bucket(own, unit)
        rows = np.where(same_period & (in_weekdays(theirs)[later] <= in_weekdays(own)), later, rows)
    if are_days(other.times) and not are_days(dates.times):  # a day's row is known at its close
        before_the_close = in_days(dates.times) % 1 < CLOSES[0] - 1e-6
        rows = np.where(before_the_close, np.searchsorted(in_days(theirs), s) - 1, rows)
    if rows[-1] < 0:
        raise ValueError(f"{what} begins on {other.labels[0]}, after the panel's last date")
    return rows


def _checked(
    start: Positions, signals: Calendar, target: Calendar, own: pd.Index, theirs: pd.Index
) -> Positions:
    """Refuse calendars that miss each other, though the target's is as fine as the signals'."""
    s, t = in_days(own), in_days(theirs)
    due = (s >= t[0]) & (s <= t[-1]) & (np.diff(in_weekdays(own), prepend=-np.inf) > 0)
    missed = due & (start < 0)
    as_fine = target.step < 1.5 * signals.step
    if (start < 0).all() or (as_fine and missed.sum() > OFTEN * due.sum()):
        k = int(missed.argmax())
        following = target.labels[min(int(np.searchsorted(t, s[k])), len(t) - 1)]
        advice = "Give rows of one period the same date"
        if target.step >= UNITS["W"] and isinstance(own, pd.DatetimeIndex):
            advice += f", or pass period={unit_of(target.step)!r} to start at the target's next row"
        raise ValueError(
            f"the target has no row for the signals of {signals.labels[k]}, among "
            f"{np.sum(start < 0)} such dates; it has {following}. {advice}"
        )
    return start
