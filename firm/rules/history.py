"""Hand out each date's ``Past``. Sums and fits are kept, so that a walk takes linear time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from firm._base.arrays import Array, CannotFit, Positions
from firm._base.blocks import BLOCK_SIZE, in_blocks
from firm.combine.orthogonal import correlations
from firm.crosssection.ic import ICSums
from firm.crosssection.standardise import neutral_zscore
from firm.moments import Moments, blend_ics
from firm.panel import Panel
from firm.rules.past import Candidates, Past, TrackRecord
from firm.rules.pasts import Known, Pasts, takes_many
from firm.rules.running import RunningSums


class History:
    """A panel as it was known on each date, through an expanding or a rolling window."""

    def __init__(self, panel: Panel, window: int | None = None, hold: int = 1) -> None:
        self.panel, self.window, self.hold = panel, window, hold
        self.span = max(BLOCK_SIZE // (panel.X.shape[2] + 16) ** 2, 1)  # dates in a block
        self.ic_sums = RunningSums(ICSums.of, panel.moments.ic, self.span)
        self.totals = RunningSums(Moments.totals, panel.moments, self.span)
        self._replays: dict[Candidates, Replay] = {}

    def at(self, t: int) -> Past:
        """Return what is known on date ``t``: the targets up to ``t - horizon``."""
        return Past(self, t, slice(*map(int, self.window_of(t))))

    def blocks(self, dates: Sequence[int] | Positions) -> Iterator[Pasts]:
        """Yield the pasts of rising dates, in blocks whose sums fit in the processor's cache."""
        new_block = np.flatnonzero(np.diff(np.floor_divide(dates, self.span))) + 1
        return (Pasts(self, block) for block in np.split(np.array(dates), new_block) if len(block))

    def window_of(self, t: Any) -> tuple[Any, Any]:
        """Return where the fitting window of a date, or of each, starts and stops."""
        stop = np.maximum(t - self.panel._waits[t] + 1, 0)
        return np.maximum(stop - (self.window or len(self.panel.X)), 0), stop

    def correlations_on(self, dates: Positions) -> tuple[Array, Array]:
        X = self.panel.X
        if dates[-1] == len(X):
            raise CannotFit("its weights depend on the day's own signals")
        return in_blocks(lambda t: correlations(*neutral_zscore(X[t])), dates, width=X[0].size)

    def last_refit(self, t: int, first: int) -> int:
        """Return when the weights of date ``t`` are fitted, in a walk from ``first``."""
        return t - (t - first) % self.hold

    def replay_of(self, candidates: Candidates) -> "Replay":
        if candidates not in self._replays:
            # Its own history, so that catching up does not wind back the sums that all rules share.
            own = History(self.panel, self.window, self.hold)
            self._replays[candidates] = Replay(own, candidates)
        return self._replays[candidates]


class Replay:
    """Fits candidates once on each date, and keeps the score."""

    def __init__(self, history: History, candidates: Any) -> None:
        self.history, self.candidates = history, candidates
        self.fitted: dict[int, Array] = {}
        self.sums: list[Array] = []  # row s of each covers the dates before s
        self.scored = 0

        n = history.panel.moments.n
        so_far = np.append(0, np.cumsum(n > 0))
        start, stop = history.window_of(np.arange(len(n)))
        self.can_be_tried = (n > 0) & (so_far[stop] > so_far[start])

    def weights(self, past: Known) -> Array:
        dates, is_one = np.ravel(past._today).tolist(), isinstance(past, Past)
        if not all(t in self.fitted for t in dates):
            W = np.array(self.candidates(past))
            self.fitted.update(zip(dates, [W] if is_one else W, strict=True))
        W = np.array([self.fitted[t] for t in dates])
        return W[0] if is_one else W

    def record(self, stop: Any, count: int) -> TrackRecord:
        """Return the record of ``count`` candidates on the dates before each ``stop``."""
        return TrackRecord(*(sums.take(stop, axis=0) for sums in self._sums(count)))

    def catch_up(self, stop: int) -> None:
        """Try the candidates on the dates before ``stop``, wherever they can be fitted."""
        first, self.scored = self.scored, max(self.scored, stop)
        tried = (first + np.flatnonzero(self.can_be_tried[first:stop])).tolist()
        for pasts in self.history.blocks([t for t in tried if t not in self.fitted]):
            self._fit(pasts)
        moments = self.history.panel.moments
        for pasts in self.history.blocks([t for t in tried if t in self.fitted]):
            t, W = pasts._today, self.weights(pasts)
            n, gram, cross = moments.n[t, None], moments.gram[t], moments.cross[t]
            new = blend_ics(W, gram, cross), n[..., None] * W @ gram @ W.mT, n * np.matvec(W, cross)
            for sums, part in zip(self._sums(W.shape[1]), new, strict=True):
                sums[t + 1] = part
        for sums in self.sums:
            sums[first : stop + 1] = sums[first : stop + 1].cumsum(axis=0)

    def _sums(self, count: int) -> list[Array]:
        if not self.sums:
            T = len(self.can_be_tried)
            self.sums = [np.zeros((T + 1, *shape)) for shape in [[count], [count, count], [count]]]
        return self.sums

    def _fit(self, pasts: Pasts) -> None:
        if takes_many(getattr(self.candidates, "__self__", None)):
            with suppress(CannotFit):
                self.weights(pasts)
                return
        for past in pasts:
            with suppress(CannotFit):
                self.weights(past)
