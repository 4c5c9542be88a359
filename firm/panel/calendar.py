"""Settle which stamps are the same period. Every frame passes through here.

The step is how far apart a typical name's own rows are. Stamps are one period when they fall close
together in the same month, week or day, as business and calendar month ends do. Whatever else lies
less than a step apart, on different names, is refused: counted as dates of their own, such rows
would shorten the horizon, and let one market's returns into the other's past.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from firm._base.arrays import Array, Positions, ratio
from firm.panel.timeline import (
    LONGEST_HOLIDAY,
    UNITS,
    bucket,
    in_days,
    in_weekdays,
    timeline,
    unit_of,
)
from firm.panel.unclear import Unclear

Held = NDArray[np.bool_]  # (stamps, names): where there is a value

AS_GIVEN = "as given"
PERIODS = [*UNITS, "B", AS_GIVEN]
CLOSE = 0.75  # of a step
SHARED = 0.5  # of their names; two close dates that share no more are not both real
STAGGER = 0.025  # of a step; how much earlier than its period's end an average row may be
HOLES = 0.25  # of the steps; with more, the calendar is irregular and has no holes to mind
LONGEST_CLOSURE = 10  # weekdays; a longer gap in daily data is a hole
NAMES_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class Calendar:
    """The periods that some stamps fall into."""

    stamps: pd.Index  #: as they were given
    labels: pd.Index  #: each period's latest stamp
    period_of: Positions  #: (stamps,) the period of each, or -1 for a blank one that is dropped
    step: float  #: in weekdays
    staggered: bool  #: do a period's rows stand so far apart that its targets overlap the next's?

    @property
    def times(self) -> pd.Index:
        return timeline(self.labels)

    @property
    def rows(self) -> Positions:
        """Each period's place on a regular calendar, in which a missing month still takes a row."""
        steps = np.ones(len(self.labels) - 1)
        if self.step >= UNITS["D"] and isinstance(self.times, pd.DatetimeIndex) and steps.size:
            gaps = np.diff(in_weekdays(self.times))
            measured = np.round(gaps / np.median(gaps)).clip(min=1)
            if self.step < UNITS["W"]:
                measured[gaps <= LONGEST_CLOSURE] = 1
            # Several long steps in a row are a slower calendar, and not holes.
            alone = np.convolve(measured > 1, np.ones(5))[2:-2] < 3
            if np.mean(measured > 1) <= HOLES:
                steps = np.where(alone, measured, 1)
        return np.append(0, steps.cumsum()).astype(np.intp)

    @property
    def mean_step(self) -> float:
        """The weekdays from one period to the next, on average."""
        return float(ratio(np.ptp(in_weekdays(self.times)), self.rows[-1], otherwise=1.0))

    def gather(self, values: Array, compound: bool = False) -> Array:
        """Return a row for each period: a name's latest value in it, or its compounded returns."""
        if np.array_equal(self.period_of, np.arange(len(values))):
            return values
        gathered = np.full((len(self.labels), *values.shape[1:]), np.nan)
        for row, period in zip(values, self.period_of, strict=True):
            if period >= 0:
                so_far = gathered[period]
                if compound:
                    row = np.where(np.isnan(so_far), row, (1 + so_far) * (1 + row) - 1)
                np.copyto(so_far, row, where=~np.isnan(row))
        return gathered


def settle(
    stamps: pd.Index,
    frames: Sequence[Held],
    names: pd.Index,
    period: str | None = None,
    *,
    strict: bool = True,
    keep_blank: bool = False,
) -> Calendar:
    """Return the calendar of stamps that are in time order, given where each frame has values."""
    times, held = timeline(stamps), np.hstack(frames)
    _require_period(period, times)
    clock, step = clock_and_step(times, frames)
    if period == AS_GIVEN or np.isnan(step):
        return Calendar(stamps, stamps, np.arange(len(stamps)), step, staggered=False)

    starts = np.flatnonzero(np.append(True, ~_joins_the_last(times, step, period)))
    group = np.searchsorted(starts, np.arange(len(stamps)), side="right") - 1
    filled = np.asarray(held.any(axis=1))
    latest = np.maximum.reduceat(np.where(filled, np.arange(len(stamps)), starts[group]), starts)
    members, repeated, earliness = _members(held, starts, clock[latest][group] - clock)
    staggered = earliness > STAGGER * step

    kept = np.asarray(members.any(axis=1))
    if strict and period is None:
        unclear = Unclear(stamps, held, names, step)
        if repeated is not None:
            unclear.twice(*repeated)
        if staggered:
            g = int(np.argmax(clock[latest] - clock[starts]))
            unclear.apart(starts[g], latest[g])
        dates = latest[kept]
        strays = _strays(clock[dates], members[kept], step)
        if strays.size:
            unclear.apart(dates[strays[0]], dates[strays[0] + 1])

    # A blank date is no date, unless it waits for data at either end.
    inside = np.logical_or.accumulate(kept) & np.logical_or.accumulate(kept[::-1])[::-1]
    on_time = np.diff(clock[latest], prepend=-np.inf) >= CLOSE * step
    kept |= on_time if keep_blank else on_time & ~inside
    period_of = np.where(kept, kept.cumsum() - 1, -1)[group]
    return Calendar(stamps, stamps[latest[kept]], period_of, step, staggered)


def as_given(dates: pd.Index) -> Calendar:
    """Return the calendar of dates that are settled already, such as a panel's."""
    return settle(dates, [np.ones((len(dates), 1), dtype=bool)], pd.Index([0]), AS_GIVEN)


def clock_and_step(times: pd.Index, frames: Sequence[Held]) -> tuple[Array, float]:
    """Return each time as a number, and the step of the fastest frame. NaN if nothing repeats."""
    rows = [
        [np.flatnonzero(name) for name in held.T[:: held.shape[1] // NAMES_SAMPLED + 1]]
        for held in frames
    ]
    clock = in_weekdays(times)
    step = _step(clock, rows)
    if step <= 1 and isinstance(times, pd.DatetimeIndex):
        weekend = np.asarray(times.day_of_week >= 5)
        works_weekends = [weekend[own].mean() > 0.1 for frame in rows for own in frame if own.size]
        if np.mean(works_weekends) > 0.5:  # a market that never closes
            clock = in_days(times)
    return clock, step


def _step(clock: Array, rows: list[list[Positions]]) -> float:
    steps = []
    for frame in rows:
        gaps = (np.diff(clock[own]) for own in frame)
        gaps = (np.sort(own[own > 0]) for own in gaps)
        # The lowest tenth, since a missing row only ever lengthens a gap.
        usual = [own[len(own) // 10] for own in gaps if own.size]
        if usual:
            steps.append(float(np.median(usual)))
    return min(steps, default=np.nan)


def _joins_the_last(times: pd.Index, step: float, period: str | None) -> NDArray[np.bool_]:
    joins = np.zeros(len(times) - 1, dtype=bool)
    if not isinstance(times, pd.DatetimeIndex):
        return joins
    unit = unit_of(step)
    # A week can straddle two months, and must not join them.
    if unit and UNITS[unit] > UNITS.get(str(period), 0):
        near = np.diff(in_days(times)) <= LONGEST_HOLIDAY
        joins |= near & (np.diff(bucket(times, unit)) == 0)
    if period:
        joins |= np.diff(bucket(times, period)) == 0
    return joins


def _members(
    held: Held, starts: Positions, early: Array
) -> tuple[Held, tuple[int, int, int] | None, float]:
    """Return who is in each group, a column seen twice in one, and a row's mean earliness."""
    members, repeated, total = held[starts], None, 0.0
    for g, (start, stop) in enumerate(zip(starts, [*starts[1:], len(held)], strict=True)):
        if stop - start > 1:
            part = held[start:stop]
            members[g] = part.any(axis=0)
            last = stop - 1 - part[::-1].argmax(axis=0)
            total += early[last[members[g]]].sum()
            first = start + part.argmax(axis=0)
            twice = np.flatnonzero(members[g] & (first < last))
            if twice.size and repeated is None:
                repeated = first[twice[0]], last[twice[0]], twice[0]
    return members, repeated, total / max(members.sum(), 1)


def _strays(clock: Array, members: Held, step: float) -> Positions:
    """Return the dates that come too soon before another, which has other names."""
    close = np.flatnonzero(np.diff(clock) < CLOSE * step)
    before, after = members[close], members[close + 1]
    most = np.maximum(before.sum(axis=1), after.sum(axis=1))
    return close[(before & after).sum(axis=1) <= SHARED * most]


def _require_period(period: str | None, times: pd.Index) -> None:
    if period is not None and period not in PERIODS:
        raise ValueError(f"period must be one of {PERIODS}, not {period!r}")
    if period not in (None, AS_GIVEN) and not isinstance(times, pd.DatetimeIndex):
        raise ValueError(
            f"period={period!r} needs real dates, and {times[0]} is only a number; convert the "
            "dates with pd.to_datetime"
        )
