"""Signals and their target, with labels and a horizon."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import Array, Positions, read_only, require_kind, whole_number
from firm._base.foreign import as_pandas
from firm._base.labels import on_shared_axes, signals_and_target
from firm.moments import Moments
from firm.panel import assembly
from firm.panel.arguments import Labels, axis_labels, on_labels, own_copy, read_universe
from firm.panel.codes import TARGET, Missing, blank_codes, require_no_codes
from firm.panel.dates import read_dates
from firm.panel.exposures import Exposures, align_exposures, neutralise, varies
from firm.panel.returns import Paid
from firm.panel.summary import Preparation, summarise


class Panel:
    """Signals ``X`` (dates, names, signals) and the target ``y`` (dates, names) they forecast.

    ``X[t]`` is known on date t. ``y[t]`` is earned after t, and known ``horizon`` dates later: with
    monthly dates and six-month returns, the horizon is 6. NaN and infinite values are missing. The
    panel keeps its own copy of the data, and cannot be changed. Labels default to positions, or to
    those of ``y`` if it is a DataFrame. ``universe``, (dates, names), and ``missing`` are as in
    ``from_frame``. Arrays are taken as they are: only signals from frames are tamed.
    """

    X: Array
    y: Array
    horizon: int
    _dates: pd.Index
    _names: pd.Index
    _signals: pd.Index
    _universe: Array | None
    _waits: Positions  # the horizon as it stood on each date, and on one more
    _paid: Paid | None
    _done: Preparation

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        horizon: int = 1,
        *,
        dates: Labels = None,
        names: Labels = None,
        signals: Labels = None,
        universe: ArrayLike | None = None,
        missing: Missing = None,
    ) -> None:
        X, y, labelled = on_shared_axes(X, y)
        signals = labelled if signals is None else signals
        if isinstance(y, pd.DataFrame):
            dates = y.index if dates is None else dates
            names = y.columns if names is None else names
        X, y = signals_and_target(X, y)
        T, N, K = X.shape
        vars(self).update(
            horizon=whole_number(horizon, "horizon", least=1),
            _dates=read_dates(axis_labels(dates, "date", T)),
            _names=axis_labels(names, "name", N),
            _signals=axis_labels(signals, "signal", K),
            _waits=np.full(T + 1, horizon),
            _paid=None,
            _done=Preparation(missing=missing),
        )
        if not (self.dates.is_monotonic_increasing and self.dates.is_unique):
            raise ValueError("the dates must be in time order, oldest first")

        X, y = blank_codes(X, y, self.signals.tolist(), missing)
        if universe is not None:
            universe = read_universe(universe, self.dates, self.names)
            y = np.where(universe > 0, y, np.nan)
            if not np.isnan(X[universe == 0]).all():
                X = np.where(universe[:, :, None] > 0, X, np.nan)
        require_no_codes(X, y, self.signals.tolist(), missing)
        vars(self).update(X=own_copy(X), y=own_copy(y), _universe=universe)

    @classmethod
    def from_frame(
        cls,
        df: Any,
        date: Hashable = "date",
        name: Hashable = "ticker",
        target: Hashable = "next_return",
        horizon: int = 1,
        *,
        signals: Sequence[Hashable] | None = None,
        target_kind: str = "forward",
        lag: int = 0,
        universe: Hashable | None = None,
        period: str | None = None,
        missing: Missing = None,
        tame: bool = True,
    ) -> "Panel":
        """Make a panel from a pandas, polars or Arrow frame with a row for each date and name.

        ``date`` and ``name`` are columns or index levels. Every other column but ``target`` and
        ``universe`` is a signal, unless ``signals`` lists them. Dates may be datetimes, periods,
        numbers such as 202401, or text in any layout that is not ambiguous.

        ``horizon`` counts periods. With ``target_kind="prices"`` or ``"returns"`` (each ending on
        its own date), the target is built from that column: the return over ``horizon`` periods,
        starting ``lag`` after the signals. The panel's own horizon is then ``lag + horizon``.

        ``universe`` is a column that is true where a name may be held. ``period`` settles dates
        that are refused as unclear: ``"Y"``, ``"Q"``, ``"M"``, ``"W"``, ``"D"``, ``"B"`` (weekdays)
        or ``"as given"``. ``missing`` lists codes such as -999, or is ``[]`` if there are none;
        it may also map signals, and ``"target"``, to their own.
        Wild values of a signal are pulled in on each date, unless ``tame`` is false.
        """
        options = assembly.Options(horizon, target_kind, lag, period, missing, tame)
        return cls._of(assembly.from_long(df, date, name, target, signals, universe, options))

    @classmethod
    def from_wide(
        cls,
        signals: Mapping[Hashable, Any],
        target: Any,
        horizon: int = 1,
        *,
        target_kind: str = "forward",
        lag: int = 0,
        universe: Any = None,
        period: str | None = None,
        missing: Missing = None,
        tame: bool = True,
    ) -> "Panel":
        """Make a panel from a frame of dates x names for each signal, and one for the target.

        They are lined up by label, on every date and name that some signal has. The options are
        those of ``from_frame``, but ``horizon`` and ``lag`` count the periods of ``target``, so
        daily prices can go with monthly signals. ``universe`` is a frame of booleans, each row of
        which holds until the next. A polars or Arrow frame has its dates in a column.
        """
        options = assembly.Options(horizon, target_kind, lag, period, missing, tame)
        return cls._of(assembly.from_wide(signals, target, universe, options))

    @property
    def dates(self) -> pd.Index:
        """The dates' labels, oldest first."""
        return self._dates.view()  # an index cannot be changed, but it can be renamed

    @property
    def names(self) -> pd.Index:
        """The names' labels."""
        return self._names.view()

    @property
    def signals(self) -> pd.Index:
        """The signals' labels."""
        return self._signals.view()

    @property
    def tamed(self) -> int | None:
        """How many wild values were pulled in, or ``None`` if the signals were not tamed."""
        counts = self._done.tamed
        return None if counts is None else sum(counts[signal] for signal in self.signals)

    @property
    def neutral_to(self) -> list[str]:
        """The exposures that have been taken out of the signals."""
        return [exposure.label for exposure in self._done.exposures]

    @cached_property
    def overlap(self) -> int:
        """How many targets in a row share returns: the horizon, if every date has a target."""
        spacing = self._target_spacing
        return self.horizon if spacing == 1 else ceil(0.85 * self.horizon / spacing)  # months vary

    @cached_property
    def moments(self) -> Moments:
        """The per-date moments, from which every linear rule is fitted and judged."""
        return Moments.of(self.X, self.y)

    def replace(self, **changes: Any) -> "Panel":
        """Return a panel with some of this one's arguments changed, such as ``y``.

        If ``y`` is a DataFrame, it is matched to the panel by its labels.
        """
        kept = {name: getattr(self, name) for name in ["X", "y", "horizon", "dates", "names"]}
        kept |= {"signals": self.signals} | changes
        checked: dict[Hashable, list[float]] = {} if "y" in changes else {TARGET: []}
        if "X" not in changes:
            kept["signals"] = axis_labels(kept["signals"], "signal", len(self.signals))
            checked |= {signal: [] for signal in kept["signals"]}
        kept.setdefault("missing", checked)
        if isinstance(as_pandas(changes.get("y")), pd.DataFrame):
            dates, names = pd.Index(kept["dates"]), pd.Index(kept["names"])
            kept["y"] = on_labels(changes["y"], dates, names, "y")
        if np.shape(kept["y"]) == self.y.shape:
            kept.setdefault("universe", self._universe)
        panel = Panel(**kept)
        if not changes.keys() & {"horizon", "dates"}:
            vars(panel).update(_waits=self._waits)
        if not changes.keys() & {"y", "dates", "names"}:
            vars(panel).update(_paid=self._paid)
        return panel if changes.keys() & {"X", "signals"} else panel._after(self._done)

    def without(self, *signals: Hashable) -> "Panel":
        """Return a panel that lacks these signals."""
        if len(signals) == 1 and isinstance(signals[0], list):
            signals = tuple(signals[0])
        for signal in signals:
            if signal not in self.signals:
                raise ValueError(f"there is no signal {signal!r}; there are {list(self.signals)}")
        keep = ~self.signals.isin(signals)
        if not keep.any():
            raise ValueError("that would leave the panel with no signals")
        X = read_only(self.X.compress(keep, axis=2))
        return self.replace(X=X, signals=self.signals[keep], missing=[])._after(self._done)

    def neutralised(self, exposures: Exposures) -> "Panel":
        """Return a panel whose signals are residualised on exposures, date by date.

        An exposure is indexed by name, or by date and name, or is a frame of dates x names. A dated
        value holds until that name's next. Give several as columns, or in a mapping. Text or
        categories, such as an industry, become a dummy for each value. A name that lacks one loses
        its signals. The result is also neutral to whatever this panel already was.
        """
        done = self._done
        every = (*done.exposures, *align_exposures(exposures, self.dates, self.names))
        tamed = [bool(done.tamed and done.tamed[signal]) for signal in self.signals]
        X = read_only(neutralise(self.X, [exposure.values for exposure in every], tamed))
        lost = np.sum(varies(self.X) & ~varies(X) & np.isfinite(X).any(axis=1), axis=0)
        wiped_out = {
            s: done.wiped_out.get(s, 0) + n for s, n in zip(self.signals, lost, strict=True)
        }
        feeds = {signal: self._feed(signal) for signal in self.signals}
        done = replace(done, exposures=every, wiped_out=wiped_out, feeds=feeds)
        return self.replace(X=X, missing=[])._after(done)

    def summary(self) -> pd.Series:
        """Count what the panel holds, and what is missing, left out or changed."""
        return summarise(self, self._universe, self._done)

    def __repr__(self) -> str:
        T, N, K = self.X.shape
        return f"Panel({T} dates, {N} names, {K} signals, horizon={self.horizon})"

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a panel cannot be changed; make another, as in replace({name}=...)")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a panel cannot be changed")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, X=read_only(state["X"]), y=read_only(state["y"]))

    @classmethod
    def _of(cls, parts: assembly.Assembled) -> "Panel":
        panel = cls(
            read_only(parts.X),
            parts.y,
            int(parts.waits.max()),
            dates=parts.dates,
            names=parts.names,
            signals=parts.signals,
            universe=parts.universe,
            missing=[],  # they have been looked for
        )
        vars(panel).update(_paid=parts.paid, _waits=parts.waits)
        return panel._after(parts.done)

    @property
    def _target_spacing(self) -> float:
        gaps = np.diff(np.flatnonzero(np.isfinite(self.y).any(axis=1)))
        return float(np.median(gaps)) if gaps.size else 1.0

    def _first_to_know(self, date: int) -> int:
        """Return the first date on which an earlier date's target is known."""
        return int(np.searchsorted(np.arange(len(self._waits)) - self._waits, date))

    def _horizon_for(self, overlap: int) -> int:
        """Return the ``horizon`` to make this panel with, if so many targets in a row overlap."""
        return max(round(overlap * self._target_spacing * self._done.pace), 1)

    def _feed(self, signal: Hashable) -> Array:
        """Return a signal as it arrived, before any neutralising."""
        return self._done.feeds.get(signal, self.X[:, :, self.signals.get_loc(signal)])

    def _after(self, done: Preparation) -> "Panel":
        """Finish a new panel, before anyone has seen it."""
        vars(self).update(_done=done)
        return self


def require_panel(panel: object) -> None:
    """Refuse anything but a panel."""
    how = "make one with Panel(X, y) or Panel.from_frame(df, ...), or pass a comparison's .panel"
    require_kind(panel, "panel", Panel, how)
