"""The rules' speed trick: the pasts of many dates at once, along a leading axis.

Fitting a small matrix takes less time than Python takes to ask for it. So the built-in rules are
written with ``...`` for that axis, and the same lines serve one ``Past`` or a few hundred. Any
other rule is handed one ``Past`` at a time, in the order of the dates.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from firm._base.arrays import Array, Positions
from firm.crosssection.ic import ICSums
from firm.moments import Totals
from firm.rules.past import Candidates, Past, TrackRecord

if TYPE_CHECKING:
    from firm.rules.history import History

BuiltIn = TypeVar("BuiltIn")
_TAKE_MANY: list[Any] = []


def many_dates(rule: BuiltIn) -> BuiltIn:
    """Mark a function, or a class of rules, that takes ``Pasts`` as well as a ``Past``."""
    _TAKE_MANY.append(rule)
    return rule


def takes_many(rule: Any) -> bool:
    """Is it ours through and through? A subclass or a base of yours may remember what it sees."""
    is_ours = any(rule is ours or type(rule) is ours for ours in _TAKE_MANY)
    return is_ours and all(map(takes_many, getattr(rule, "bases", [])))


@dataclass(frozen=True, eq=False)
class Pasts:
    """Each sum of a ``Past``, with a row for each date. Row t holds only what was known on t."""

    _history: "History"
    _today: Positions

    def __iter__(self) -> Iterator[Past]:
        return map(self._history.at, self._today.tolist())

    @property
    def n_signals(self) -> int:
        return self._history.panel.X.shape[2]

    @property
    def signals(self) -> pd.Index:
        return self._history.panel.signals

    @cached_property
    def ic_sums(self) -> ICSums:
        return self._history.ic_sums.over(*self._history.window_of(self._today))

    @cached_property
    def mean_ic(self) -> Array:
        return self.ic_sums.mean

    @cached_property
    def pooled(self) -> tuple[Array, Array]:
        return self._totals.pooled()

    def correlations_today(self) -> tuple[Array, Array]:
        return self._correlations

    def ask(self, rule: Any) -> Array:
        return rule(self)

    def replay(self, candidates: Candidates) -> tuple[Array, TrackRecord]:
        replay = self._history.replay_of(candidates)
        weights = replay.weights(self)
        _, stops = self._history.window_of(self._today)
        replay.catch_up(stops[-1])
        return weights, replay.record(stops, weights.shape[-2])

    @cached_property
    def _totals(self) -> Totals:
        return self._history.totals.over(*self._history.window_of(self._today))

    @cached_property
    def _correlations(self) -> tuple[Array, Array]:
        return self._history.correlations_on(self._today)


Known = Past | Pasts
