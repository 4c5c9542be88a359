"""The one way in: from values as they were stamped, to the arrays of a panel.

Long and wide frames differ only in how they are read. Both then take the steps of ``assemble``.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from firm._base.arrays import Array, Positions
from firm._base.labels import require_overlap
from firm.crosssection.taming import winsorise
from firm.panel.calendar import AS_GIVEN, Calendar, as_given, clock_and_step, settle
from firm.panel.codes import Missing, blank_codes, require_no_codes
from firm.panel.frames import unfold
from firm.panel.pairing import dates_until_known, latest_rows, starting_rows
from firm.panel.returns import Paid, returns_between, rows_held
from firm.panel.summary import Preparation
from firm.panel.targets import forward_returns, require_target
from firm.panel.timeline import LONGEST_HOLIDAY, UNITS, in_days, timeline
from firm.panel.wide import read_wide, stack_wide


@dataclass(frozen=True)
class Options:
    """The arguments that ``Panel.from_frame`` and ``Panel.from_wide`` share."""

    horizon: int
    kind: str
    lag: int
    period: str | None
    missing: Missing
    tame: bool

    def __post_init__(self) -> None:
        require_target(self.kind, self.horizon, self.lag)


class Stamped(NamedTuple):
    """Values with a row for each stamp, and the calendar that those stamps make."""

    values: Array
    calendar: Calendar


class Assembled(NamedTuple):
    X: Array
    y: Array
    waits: Positions
    dates: pd.Index
    names: pd.Index
    signals: pd.Index
    universe: Array | None
    paid: Paid | None
    done: Preparation


def assemble(
    signals: Stamped,
    target: Stamped,
    universe: Array | None,
    names: pd.Index,
    labels: pd.Index,
    options: Options,
) -> Assembled:
    """Put signals and target on the signals' calendar, where ``universe`` is already."""
    dates, rows = signals.calendar, target.calendar.rows
    _require_clear_horizon(target, options)
    start = starting_rows(dates, target.calendar, options.kind, options.lag, options.period)
    X = dates.gather(signals.values)
    raw = target.calendar.gather(target.values, compound=options.kind == "returns")
    if universe is not None:
        universe = members(universe)
        X[universe == 0] = np.nan
    given = target.values
    if universe is not None and options.kind == "forward":  # only members' targets are used
        given = np.where((start[:, None] >= 0) & (universe > 0), raw[start], np.nan)
    require_no_codes(X, given, labels.tolist(), options.missing, options.kind == "prices")

    regular = np.full((rows[-1] + 1, len(names)), np.nan)
    regular[rows] = raw
    y = forward_returns(regular, options.kind, options.horizon, options.lag, names)
    y = np.where(start[:, None] >= 0, y[rows[start]], np.nan)
    too_late = np.zeros(y.shape, dtype=bool)
    if options.period in UNITS and not options.lag:
        too_late = _signal_comes_later(signals, target, start)
    y[too_late] = np.nan
    span = options.lag + options.horizon
    if target.calendar.staggered:  # the latest name's target ends after the earliest's next begins
        span += 1
    wait = dates_until_known(dates, target.calendar, start, span)

    paid = None
    if options.kind != "forward":
        paid = _paid(regular, dates, target.calendar, start, names, options)
        paid.returns[too_late] = paid.known[too_late] = np.nan

    done = Preparation(pace=dates.mean_step / target.calendar.mean_step, missing=options.missing)
    if options.tame:
        moved, habits = winsorise(X)
        tamed = dict(zip(labels, map(int, moved), strict=True))
        done = replace(
            done, tamed=tamed, habits=dict(zip(labels, habits.swapaxes(0, 1), strict=True))
        )
    return Assembled(X, y, wait, dates.labels, names, labels, universe, paid, done)


def from_long(
    df: Any,
    date: Hashable,
    name: Hashable,
    target: Hashable,
    signals: Sequence[Hashable] | None,
    universe: Hashable | None,
    options: Options,
) -> Assembled:
    X, y, listed, stamps, names, labels = unfold(df, date, name, target, signals, universe)
    X, y = blank_codes(X, y, labels.tolist(), options.missing)
    has_signal = _holds_any(X)
    held = has_signal | ~np.isnan(y) & has_signal.any(axis=0)  # a name with no signal has no say
    calendar = settle(stamps, [held], names, options.period)
    if listed is not None:
        listed = calendar.gather(listed)
    parts = assemble(Stamped(X, calendar), Stamped(y, calendar), listed, names, labels, options)
    return parts._replace(done=replace(parts.done, universe=universe))


def from_wide(
    signals: Mapping[Hashable, Any], target: Any, universe: Any, options: Options
) -> Assembled:
    target = read_wide(target, "the target")
    X, stamps, names = stack_wide(signals, target.columns)
    labels = pd.Index(list(signals), name="signal", tupleize_cols=False)
    y = target.reindex(columns=names).to_numpy()
    X, y = blank_codes(X, y, labels.tolist(), options.missing)
    held = list(np.moveaxis(~np.isnan(X), 2, 0))
    dates = settle(stamps, held, names, options.period)

    priced = [~np.isnan(y) & np.any(held, axis=(0, 1))]  # a name with no signal has no say
    period = options.period
    _, step = clock_and_step(timeline(target.index), priced)
    if period in UNITS and step < UNITS[period]:
        period = None  # daily prices stay daily beside monthly signals, as horizon expects
    rows = settle(target.index, priced, names, period, keep_blank=options.kind == "forward")

    if universe is not None:
        universe = _listed(dates, read_wide(universe, "the universe"), names, dates.gather(X))
    return assemble(Stamped(X, dates), Stamped(y, rows), universe, names, labels, options)


def as_known_on(dates: Calendar, frame: pd.DataFrame, names: pd.Index, what: str) -> Array:
    """Return a wide frame's latest row on each date, and NaN before its first."""
    require_overlap(frame.columns, names, f"{what} shares no name with the signals")
    values = frame.reindex(columns=names).to_numpy()
    own = settle(frame.index, [~np.isnan(values)], names, strict=False)
    rows = latest_rows(dates, own, what)
    return np.where(rows[:, None] >= 0, own.gather(values)[rows], np.nan)


def on_the_dates(dates: pd.Index, frame: pd.DataFrame) -> tuple[Array, pd.Index]:
    """Pair a wide frame with dates, as a forward target is. Also return the rows passed over."""
    values = frame.to_numpy()
    own = settle(frame.index, [~np.isnan(values)], frame.columns, keep_blank=True)
    rows = starting_rows(as_given(dates), own, "forward")
    passed_over = np.setdiff1d(np.arange(rows[rows >= 0].min(), rows.max()), rows)
    return np.where(rows[:, None] >= 0, own.gather(values)[rows], np.nan), own.labels[passed_over]


def members(universe: Array) -> Array:
    """Return 1 where a name may be held, and 0 elsewhere. A gap is not a member."""
    universe = np.nan_to_num(universe)
    odd = universe[(universe != 0) & (universe != 1)]
    if odd.size:
        raise ValueError(f"the universe must be True or False, not {odd[0]:g}; try weight > 0")
    if not universe.any():
        raise ValueError("the universe holds no name on any date")
    return universe


def _paid(
    values: Array,
    dates: Calendar,
    target: Calendar,
    start: Positions,
    names: pd.Index,
    options: Options,
) -> Paid:
    entries = target.rows[start[start >= 0]] + options.lag
    held = rows_held(entries, len(values))
    both = np.full((2, len(start), len(names)), np.nan)
    both[:, start >= 0] = returns_between(values, options.kind, entries, entries + held, names)
    wait = dates_until_known(dates, target, start, options.lag + held + target.staggered)
    return Paid(both[0], both[1], wait)


def _require_clear_horizon(target: Stamped, options: Options) -> None:
    stamps, periods = len(target.calendar.stamps), len(target.calendar.labels)
    mostly_blank = periods < stamps / 2 and np.isnan(target.values).all(axis=1).mean() > 0.5
    if mostly_blank and options.period is None and options.lag + options.horizon > 1:
        raise ValueError(
            f"only {periods:,} of {stamps:,} dates hold values, so it is not clear what horizon "
            f"counts; drop the blank rows, or pass period={AS_GIVEN!r} if it counts them too"
        )


def _listed(dates: Calendar, frame: pd.DataFrame, names: pd.Index, X: Array) -> Array:
    universe = as_known_on(dates, frame, names, "the universe")
    if (frame == 0).any(axis=None):  # then a gap may mean "out", or "no change"
        carried = as_known_on(dates, frame.ffill(), names, "the universe")
        unclear = np.argwhere(np.isnan(universe) & (carried == 1) & _holds_any(X))
        if unclear.size:
            t, i = unclear[0].tolist()
            raise ValueError(
                f"the universe has a gap for the member {names[i]!r} on {dates.labels[t]}; use "
                "ffill() if a gap means no change, or fillna(False) if it means out"
            )
    return universe


def _signal_comes_later(signals: Stamped, target: Stamped, start: Positions) -> np.ndarray:
    """Within one period, a name's last signal may still come well after its last price."""

    def last_day(calendar: Calendar, held: np.ndarray) -> Array:
        days = in_days(timeline(calendar.stamps))
        return calendar.gather(np.where(held, days[:, None], np.nan))

    signal = last_day(signals.calendar, _holds_any(signals.values))
    price = last_day(target.calendar, ~np.isnan(target.values))[start]
    return signal - price > LONGEST_HOLIDAY


def _holds_any(X: Array) -> np.ndarray:
    held = ~np.isnan(X[:, :, 0])
    held[~held] = ~np.isnan(X[~held]).all(axis=1)  # most rows are settled by their first signal
    return held
