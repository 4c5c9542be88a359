"""Compare the stamps of two frames, when one may have times of day or a zone and the other not."""

import pandas as pd

from firm.panel.calendar import Calendar
from firm.panel.timeline import are_days, in_days

CLOSES = 15 / 24, 18 / 24  # markets close between these times of their own day


def on_one_clock(
    signals: Calendar, other: Calendar, what: str = "the target"
) -> tuple[pd.Index, pd.Index]:
    """Return both calendars' times in a form that can be compared. Plain dates make both plain."""
    own, theirs = signals.times, other.times
    example = _example(signals, other, what)
    if isinstance(own, pd.DatetimeIndex) != isinstance(theirs, pd.DatetimeIndex):
        raise ValueError(f"{example}; convert one of them, as with pd.to_datetime")
    if not (isinstance(own, pd.DatetimeIndex) and isinstance(theirs, pd.DatetimeIndex)):
        return own, theirs
    if are_days(own) != are_days(theirs):
        timed = theirs if are_days(own) else own
        if (timed.day_of_week == 6).mean() > 0.1 and not (timed.day_of_week == 4).any():
            raise ValueError(
                f"{example}. Those with a time run from Sunday to Thursday, as another zone's "
                "midnights do; put them back in their own zone with tz_convert, or drop the time"
            )
        return own.tz_localize(None).normalize(), theirs.tz_localize(None).normalize()
    if (own.tz is None) != (theirs.tz is None):
        raise ValueError(f"{example}; give both a time zone, with tz_localize")
    return (own.tz_convert("UTC"), theirs.tz_convert("UTC")) if own.tz else (own, theirs)


def require_clear_order(signals: Calendar, target: Calendar) -> None:
    """A plain date means the close. Refuse to set one against a time that is not a close."""
    own, theirs = signals.times, target.times
    if not isinstance(theirs, pd.DatetimeIndex) or are_days(own) == are_days(theirs):
        return
    last_of_the_day = (in_days(theirs) % 1).max()
    if str(theirs.tz) == "UTC" or not CLOSES[0] <= round(last_of_the_day, 6) <= CLOSES[1]:
        raise ValueError(
            f"{_example(signals, target, 'the target')}, so it is not clear which came first. If "
            "those times are another zone's midnights, put them back with tz_convert. Otherwise "
            "pass period='D' to pair them by day, with lag=1 if a signal follows that day's price"
        )


def _example(signals: Calendar, other: Calendar, what: str) -> str:
    return f"the signals have dates like {signals.labels[0]}, and {what} like {other.labels[0]}"
