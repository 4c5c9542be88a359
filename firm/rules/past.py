"""What was known on a date. A rule is handed this and nothing else, so it cannot look ahead."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import SIGNALS, Array, finite
from firm.crosssection.ic import ICSums
from firm.moments import Moments, Totals
from firm.rules.lookup import as_rule

if TYPE_CHECKING:
    from firm.rules.history import History

Rule = Callable[["Past"], ArrayLike]
Candidates = Callable[["Past"], Array]  # several sets of weights, as (candidates, signals)


class TrackRecord(NamedTuple):
    """Sums over the dates on which some candidate blends have been tried out of sample."""

    ic: Array  #: (candidates,) the sum of each one's ICs
    gram: Array  #: (candidates, candidates) the sums of products of their forecasts
    cross: Array  #: (candidates,) the sums of products of forecast and target


@dataclass(frozen=True, eq=False)
class Past:
    """The dates in the fitting window whose targets are known today, and today's signals."""

    _history: "History"
    _today: int
    _dates: slice

    @property
    def n_signals(self) -> int:
        """How many weights a rule must return."""
        return self._history.panel.X.shape[2]

    @property
    def signals(self) -> pd.Index:
        """The signals' labels."""
        return self._history.panel.signals

    @property
    def horizon(self) -> int:
        """How many dates a target spans, and so how old the newest known one is."""
        return int(self._history.panel._waits[self._today])

    @property
    def hold(self) -> int:
        """For how many dates the weights will be held before the next fit."""
        return self._history.hold

    @property
    def moments(self) -> Moments:
        """Each date's covariances among the signals and with the target."""
        return self._history.panel.moments[self._dates]

    @property
    def X(self) -> Array:
        """The panel's signals, (dates, names, signals)."""
        return self._history.panel.X[self._dates]

    @property
    def y(self) -> Array:
        """The panel's targets, (dates, names)."""
        return self._history.panel.y[self._dates]

    @property
    def ic(self) -> Array:
        """Each signal's IC on each date, (dates, signals)."""
        return self._history.panel.moments.ic[self._dates]

    @property
    def mean_ic(self) -> Array:
        """Each signal's mean IC, or 0 if it has none."""
        return self.ic_sums.mean

    @property
    def ic_sums(self) -> ICSums:
        """The number of dates with an IC, and the ICs' counts, sums and sums of products."""
        sums = self._history.ic_sums.over(self._dates.start, self._dates.stop)
        return sums._replace(n_dates=int(sums.n_dates))

    @property
    def pooled(self) -> tuple[Array, Array]:
        """The signals' covariances with each other and with the target, over the window."""
        return self._totals.pooled()

    def correlations_today(self) -> tuple[Array, Array]:
        """Return the correlations of today's signals, and what scales each to variance 1."""
        C, scale = self._history.correlations_on(np.array([self._today]))
        return C[0], scale[0]

    def ask(self, rule: Rule | str) -> Array:
        """Return a rule's checked weights. A Series is matched to the signals by its labels."""
        answer = as_rule(rule)(self)
        w = finite(answer, "a rule's answer", SIGNALS)
        if len(w) != self.n_signals:
            raise ValueError(f"a rule returned {len(w)} weights for {self.n_signals} signals")
        if not isinstance(answer, pd.Series):
            return w
        for labels in (self.signals, pd.RangeIndex(self.n_signals)):
            if set(answer.index) == set(labels):
                return w[answer.index.get_indexer(labels)]
        raise ValueError(
            f"a rule returned weights for {list(answer.index)}, but the signals are "
            f"{list(self.signals)}"
        )

    def replay(self, candidates: Candidates) -> tuple[Array, TrackRecord]:
        """Return the candidates' weights today, and their record on all dates known by today.

        On each of those dates they are fitted as they would have been then. These are time-ordered
        folds of one date each, purged by the panel's horizon.
        """
        replay = self._history.replay_of(candidates)
        replay.catch_up(self._dates.stop)
        weights = replay.weights(self)
        return weights, replay.record(self._dates.stop, len(weights))

    @property
    def _totals(self) -> Totals:
        return self._history.totals.over(self._dates.start, self._dates.stop)
