"""Signals and their target, with labels and a horizon."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import Array, read_only, require_kind, signals_and_target, whole_number
from firm._base.labels import require_overlap
from firm.combine import residualise_on
from firm.moments import Moments
from firm.panel.dates import read_dates
from firm.panel.exposures import Exposures, align_exposures
from firm.panel.frames import unfold
from firm.panel.targets import dates_until_known, forward_returns, starting_rows
from firm.panel.wide import read_wide, stack_wide

Labels = Iterable[Hashable] | None


class Panel:
    """Signals ``X`` (dates, names, signals) and the target ``y`` (dates, names) they forecast.

    ``X[t]`` is known on date t. ``y[t]`` is earned after t, and known ``horizon`` dates later: with
    monthly dates and six-month returns, the horizon is 6. NaN and infinite values are missing. The
    panel keeps its own copy of the data, and cannot be changed. Labels default to positions, or to
    those of ``y`` if it is a DataFrame.
    """

    X: Array
    y: Array
    horizon: int
    _dates: pd.Index
    _names: pd.Index
    _signals: pd.Index

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        horizon: int = 1,
        *,
        dates: Labels = None,
        names: Labels = None,
        signals: Labels = None,
    ) -> None:
        if isinstance(y, pd.DataFrame):
            dates = y.index if dates is None else dates
            names = y.columns if names is None else names
        X, y = signals_and_target(X, y)
        T, N, K = X.shape
        vars(self).update(
            X=_own_copy(X),
            y=_own_copy(y),
            horizon=whole_number(horizon, "horizon", least=1),
            _dates=read_dates(_labels(dates, "date", T)),
            _names=_labels(names, "name", N),
            _signals=_labels(signals, "signal", K),
        )
        if not (self.dates.is_monotonic_increasing and self.dates.is_unique):
            raise ValueError("the dates must be in time order, oldest first")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a panel cannot be changed; make another, as in replace({name}=...)")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a panel cannot be changed")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, X=read_only(state["X"]), y=read_only(state["y"]))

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

    @classmethod
    def from_frame(
        cls,
        df: pd.DataFrame,
        date: Hashable = "date",
        name: Hashable = "ticker",
        target: Hashable = "next_return",
        horizon: int = 1,
        *,
        signals: Sequence[Hashable] | None = None,
        target_kind: str = "forward",
        lag: int = 0,
    ) -> "Panel":
        """Make a panel from a frame with a row for each date and name, in any order.

        ``date`` and ``name`` are columns or index levels. Every other column but ``target`` is a
        signal, unless ``signals`` lists them. Dates may be datetimes, periods, numbers such as
        202401, or text in any layout that is not ambiguous. ``horizon`` counts the frame's dates.

        With ``target_kind="prices"`` or ``"returns"`` (each ending on its own date), the target is
        built from that column: the return over ``horizon`` dates, starting ``lag`` dates after the
        signals. The panel's own horizon is then ``lag + horizon``.
        """
        X, y, dates, names, labels = unfold(df, date, name, target, signals)
        y = forward_returns(y, target_kind, horizon, lag, names)
        return cls(read_only(X), y, lag + horizon, dates=dates, names=names, signals=labels)

    @classmethod
    def from_wide(
        cls,
        signals: Mapping[Hashable, pd.DataFrame],
        target: pd.DataFrame,
        horizon: int = 1,
        *,
        target_kind: str = "forward",
        lag: int = 0,
    ) -> "Panel":
        """Make a panel from a frame of dates x names for each signal, and one for the target.

        They are lined up by label, on every date and name that some signal has. The options are
        those of ``from_frame``, but ``horizon`` and ``lag`` count the rows of ``target``, so daily
        prices can go with monthly signals.
        """
        target = read_wide(target, "the target")
        X, dates, names = stack_wide(signals, target, target_kind)
        start = starting_rows(dates, target.index, target_kind)
        values = target.reindex(columns=names).to_numpy()
        y = forward_returns(values, target_kind, horizon, lag, names)
        y = np.where(start[:, None] >= 0, y[start], np.nan)
        wait = dates_until_known(dates, target.index, start, lag + horizon)
        return cls(read_only(X), y, wait, dates=dates, names=names, signals=signals)

    def replace(self, **changes: Any) -> "Panel":
        """Return a panel with some of this one's arguments changed, such as ``y``.

        If ``y`` is a DataFrame, it is matched to the panel by its labels.
        """
        if isinstance(y := changes.get("y"), pd.DataFrame):
            dates, names = changes.get("dates", self.dates), changes.get("names", self.names)
            if not (y.index.equals(pd.Index(dates)) and y.columns.equals(pd.Index(names))):
                y = read_wide(y, "y")
                require_overlap(y.index, pd.Index(dates), "y shares no date with the panel")
                require_overlap(y.columns, pd.Index(names), "y shares no name with the panel")
                changes["y"] = y.reindex(index=dates, columns=names)
        kept = ["X", "y", "horizon", "dates", "names", "signals"]
        return Panel(**{name: getattr(self, name) for name in kept} | changes)

    def without(self, *signals: Hashable) -> "Panel":
        """Return a panel that lacks these signals."""
        if len(signals) == 1 and isinstance(signals[0], list):
            signals = tuple(signals[0])
        if unknown := [signal for signal in signals if signal not in self.signals]:
            raise ValueError(f"there is no signal {unknown[0]!r}; there are {list(self.signals)}")
        if not (keep := ~self.signals.isin(signals)).any():
            raise ValueError("that would leave the panel with no signals")
        return self.replace(X=read_only(self.X.compress(keep, axis=2)), signals=self.signals[keep])

    def neutralised(self, exposures: Exposures) -> "Panel":
        """Return a panel whose signals are residualised on exposures, date by date.

        ``exposures`` is indexed by name, or by date and name. A column of text or categories, such
        as an industry, becomes a dummy for each value. A name that lacks one loses its signals.
        """
        B = align_exposures(exposures, self.dates, self.names)
        return self.replace(
            X=read_only(np.dstack([residualise_on(x, B) for x in self.X.transpose(2, 0, 1)]))
        )

    @cached_property
    def moments(self) -> Moments:
        """The per-date moments, from which every linear rule is fitted and judged."""
        return Moments.of(self.X, self.y)

    def summary(self) -> pd.Series:
        """Count what the panel holds, and what is missing or left out."""
        seen, has_target = np.isfinite(self.X), np.isfinite(self.y)
        has_signal, used = seen.any(axis=2), self.moments.n > 0
        awaited = ~has_target.any(axis=1)
        counts = {
            "dates": len(self.dates),
            "names": len(self.names),
            "signals": len(self.signals),
            "dates with no target": awaited.sum(),
            "dates left out: too few names, or nothing varies": (~used & ~awaited).sum(),
            "name-dates used": self.moments.n.sum(),
            "name-dates with a signal but no target": (has_signal & ~has_target).sum(),
            "name-dates with a target but no signal": (has_target & ~has_signal).sum(),
            "missing signal values, counted as neutral": has_signal.sum() * seen.shape[2]
            - seen.sum(),
            "infinite values, counted as missing": np.isinf(self.X).sum() + np.isinf(self.y).sum(),
            "signal-dates with no IC: absent or constant": np.isnan(self.moments.ic[used]).sum(),
        }
        return pd.Series(counts, name="count").astype(int)

    def __repr__(self) -> str:
        return "Panel({} dates, {} names, {} signals, horizon={})".format(
            *self.X.shape, self.horizon
        )


def require_panel(panel: object) -> None:
    """Refuse anything but a panel."""
    how = "make one with Panel(X, y) or Panel.from_frame(df, ...), or pass a comparison's .panel"
    require_kind(panel, "panel", Panel, how)


def _own_copy(array: Array) -> Array:
    owner = array if array.base is None else array.base
    if isinstance(owner, np.ndarray) and not owner.flags.writeable:
        return array
    return read_only(array.copy())


def _labels(given: Labels, kind: str, length: int) -> pd.Index:
    if given is None:
        return pd.RangeIndex(length, name=kind)
    labels = (
        given.copy(deep=True)
        if isinstance(given, pd.Index)
        else pd.Index(list(given), name=kind, tupleize_cols=False)
    )
    if len(labels) != length:
        raise ValueError(f"there are {len(labels)} {kind} labels for {length} {kind}s")
    if labels.has_duplicates:
        raise ValueError(f"the {kind} {labels[labels.duplicated()][0]!r} is repeated")
    return labels
