"""Hand out each date's ``Past``. Sums and fits are kept, so that a walk takes linear time."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from firm._base.arrays import Array, CannotFit
from firm.crosssection.ic import FLAT, ICSums
from firm.moments import blend_ics
from firm.panel import Panel
from firm.rules.past import Candidates, Past, TrackRecord

Sums = TypeVar("Sums", bound=tuple[Any, ...])


class History:
    """A panel as it was known on each date, through an expanding or a rolling window."""

    def __init__(self, panel: Panel, window: int | None = None, hold: int = 1) -> None:
        self.panel, self.window, self.hold = panel, window, hold
        self.ic_sums = RunningSums(lambda dates: ICSums.of(panel.moments.ic[dates]))
        self.totals = RunningSums(lambda dates: panel.moments[dates].totals())
        self._replays: dict[Candidates, Replay] = {}

    def at(self, t: int) -> Past:
        """Return what is known on date ``t``: the targets up to ``t - horizon``."""
        stop = max(0, t - int(self.panel._waits[t]) + 1)
        start = 0 if self.window is None else max(0, stop - self.window)
        return Past(self, t, slice(start, stop))

    def last_refit(self, t: int, first: int) -> int:
        """Return when the weights of date ``t`` are fitted, in a walk from ``first``."""
        return t - (t - first) % self.hold

    def replay_of(self, candidates: Candidates) -> "Replay":
        if candidates not in self._replays:
            # Its own history, so that catching up does not wind back the sums that all rules share.
            own = History(self.panel, self.window, self.hold)
            self._replays[candidates] = Replay(own, candidates)
        return self._replays[candidates]


class RunningSums(Generic[Sums]):
    """Sums over a moving window: add the dates that enter it, subtract those that leave."""

    def __init__(self, add_up: Callable[[slice], Sums]) -> None:
        self.add_up = add_up
        self.dates = slice(0, 0)
        self.sums = add_up(self.dates)

    def over(self, dates: slice) -> Sums:
        old, self.dates = self.dates, dates
        if dates == old:
            return self.sums
        if not old.start <= dates.start < old.stop <= dates.stop:
            self.sums = self.add_up(dates)
            return self.sums
        if dates.stop > old.stop:
            self._update(np.add, slice(old.stop, dates.stop))
        if dates.start > old.start:
            self._update(_take_away, slice(old.start, dates.start))
        return self.sums

    def _update(self, change: Callable[[Any, Any], Any], dates: slice) -> None:
        self.sums = type(self.sums)(*map(change, self.sums, self.add_up(dates)))


def _take_away(whole: Array, part: Array) -> Array:
    """When all that a sum held has left, it must be 0 and not what rounding leaves over."""
    rest = whole - part
    return np.where(np.abs(rest) > FLAT * np.abs(part), rest, 0)[()]


class Replay:
    """Fits candidates once on each date, and keeps the score."""

    def __init__(self, history: History, candidates: Candidates) -> None:
        self.history, self.candidates = history, candidates
        self.fitted: dict[int, Array] = {}
        self.records: list[TrackRecord | None] = [None]  # the one at s covers the dates before s

    def weights(self, past: Past) -> Array:
        if past._today not in self.fitted:
            self.fitted[past._today] = self.candidates(past)
        return self.fitted[past._today]

    def record(self, stop: int) -> TrackRecord | None:
        for t in range(len(self.records) - 1, stop):
            before, new = self.records[t], self._score(t)
            both = TrackRecord(*map(np.add, before, new)) if before and new else None
            self.records.append(both or before or new)
        return self.records[stop]

    @staticmethod
    def blank(count: int) -> TrackRecord:
        return TrackRecord(np.zeros(count), np.zeros((count, count)), np.zeros(count))

    def _score(self, t: int) -> TrackRecord | None:
        moments, past = self.history.panel.moments, self.history.at(t)
        if not (moments.n[t] and moments.n[past._dates].any()):
            return None
        try:
            W = self.weights(past)
        except CannotFit:
            return None
        n, gram, cross = moments.n[t], moments.gram[t], moments.cross[t]
        return TrackRecord(blend_ics(W, gram, cross), n * W @ gram @ W.T, n * W @ cross)
