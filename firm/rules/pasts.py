"""The rules' speed trick: the pasts of many dates at once, along a leading axis.

Fitting a small matrix takes less time than Python takes to ask for it. So the built-in rules are
written with ``...`` for that axis, and the same lines serve one ``Past`` or a few hundred. Any
other rule is handed one ``Past`` at a time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from firm._base.arrays import Array, Positions
from firm.crosssection.ic import ICSums
from firm.moments import Totals
from firm.rules.past import Candidates, Past, TrackRecord

if TYPE_CHECKING:
    from firm.rules.history import History

Function = TypeVar("Function", bound=Callable[..., Any])


def many_dates(function: Function) -> Function:
    """Mark a rule, or a method of one, that takes ``Pasts`` as well as a ``Past``."""
    vars(function)["takes_many"] = True
    return function


def takes_many(function: Any) -> bool:
    """A subclass that overrides a marked method has lost the mark, as has a wrapper around one."""
    is_marked = [getattr(f, "takes_many", False) for f in (function, type(function).__call__)]
    return any(is_marked) and not hasattr(function, "__wrapped__")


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
        return rule(self) if takes_many(rule) else np.array([past.ask(rule) for past in self])

    def replay(self, candidates: Candidates) -> tuple[Array, TrackRecord]:
        replay = self._history.replay_of(candidates)
        weights = replay.weights(self)
        _, stops = self._history.window_of(self._today)
        return weights, replay.record(stops, weights.shape[-2])

    def _call(self, function: Callable[..., Any]) -> Any:
        return function(self) if takes_many(function) else np.array([*map(function, self)])

    @cached_property
    def _totals(self) -> Totals:
        return self._history.totals.over(*self._history.window_of(self._today))

    @cached_property
    def _correlations(self) -> tuple[Array, Array]:
        return self._history.correlations_on(self._today)


Known = Past | Pasts
