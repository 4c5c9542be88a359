"""Sums over a moving window: the running total at its end, less that at its start.

The totals are always added up in the order of the dates, so no later date can change a single bit.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from firm._base.arrays import Array

Sums = TypeVar("Sums", bound=tuple[Any, ...])
AddUp = Callable[[Any], Sums]  # sums some rows over their dates, and keeps any axis before that


class RunningSums(Generic[Sums]):
    def __init__(self, add_up: AddUp[Sums], series: Any, span: int) -> None:
        self.kind = type(add_up(series[:0]))
        self.to_start, self.to_stop = (_Totals(add_up, series, span) for _ in range(2))

    def over(self, start: Any, stop: Any) -> Sums:
        """Return the sums over a window or, given arrays, over each. They are the caller's own."""
        sums = self.to_stop.before(stop)
        if np.any(start):
            sums = [a - b for a, b in zip(sums, self.to_start.before(start), strict=True)]
        return self.kind(*sums)


class _Totals:
    """All the running totals would be as large as the moments, so only two blocks are kept."""

    def __init__(self, add_up: AddUp[Any], series: Any, span: int) -> None:
        self.add_up, self.series, self.span = add_up, series, span
        self.blocks: dict[int, list[Array]] = {}

    def before(self, dates: Any) -> list[Array]:
        block, row = np.divmod(dates, self.span)
        if np.ndim(dates) == 0:
            return [part[row].copy() for part in self._block(block)]
        pieces = [[part[row[block == b]] for part in self._block(b)] for b in np.unique(block)]
        return [np.concatenate(parts) for parts in zip(*pieces, strict=True)]

    def _block(self, wanted: int) -> list[Array]:
        if self.blocks and wanted < min(self.blocks):
            self.blocks = {}
        for b in range(max(self.blocks, default=-1) + 1, wanted + 1):
            before = (
                [part[-1] for part in self.blocks[b - 1]] if b else self.add_up(self.series[:0])
            )
            by_date = self.add_up(self.series[b * self.span : (b + 1) * self.span, None])
            self.blocks[b] = [_running(*pair) for pair in zip(before, by_date, strict=True)]
            self.blocks.pop(b - 2, None)
        return self.blocks[wanted]


def _running(first: Array, rows: Array) -> Array:
    totals = np.concatenate([[first], rows])
    if totals[0].size < 100:
        return totals.cumsum(axis=0)
    for t in range(len(rows)):  # on long rows, this is several times quicker than cumsum
        totals[t + 1] += totals[t]
    return totals
