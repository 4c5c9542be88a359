"""Hold many books through the dates, and count what each earns and trades.

All the books of a large panel would not fit in memory, so they pass through a few dates at a time.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from firm._base.arrays import Array, Positions
from firm._base.blocks import BLOCK_SIZE
from firm._base.waiting import with_bar
from firm.evaluation.terms import Terms
from firm.evaluation.walks import Walk, scores_of
from firm.trading.books import trades_of
from firm.trading.following import aims_of, as_books, follow

BLOCKS_SCORED = 16  # at once, so that threads can share them


class Ledger(NamedTuple):
    """Shares of capital, as (dates, books). They are NaN on a date with no returns."""

    gross: Array
    net: Array
    traded: Array
    unpaid: Array  # the positions in names that had no return


def averages(
    walks: Sequence[Walk], X: Array, rates: Array, owners: Positions | None = None
) -> Iterator[tuple[slice, Array]]:
    """Yield some dates, and the average that each book follows, as (dates, books, names).

    ``rates`` is (dates, books). Book b aims at the scores of ``walks[owners[b]]``.
    """
    T, N, K = X.shape
    step = max(BLOCK_SIZE // (N * max(rates.shape[1], K)), 1)
    picked = slice(None) if owners is None else owners
    average = np.zeros((rates.shape[1], N))
    firsts = range(0, T, step * BLOCKS_SCORED)
    for first in with_bar(firsts, len(firsts), "Trading the books"):
        dates = slice(first, first + step * BLOCKS_SCORED)
        aims, scored = aims_of(scores_of([walk[dates] for walk in walks], X[dates]))
        for start in range(0, len(aims), step):
            rows = slice(start, start + step)
            block = follow(aims[rows, picked], scored[rows, picked], rates[dates][rows], average)
            average = block[-1]
            yield slice(first + start, first + start + len(block)), block


def keep_ledger(
    blocks: Iterator[tuple[slice, Array]], returns: Array, terms: Terms, cap: float | None
) -> Ledger:
    """``net[t] = held[t] r[t] - cost(held[t] - held[t - 1] (1 + r[t - 1]))``, summed over names.

    Nothing trades on a date with no returns at all. A name with no return keeps its price.
    """
    rows, before = [], np.zeros(1)
    flat, steep = (np.broadcast_to(price, returns.shape[1]) for price in (terms.flat, terms.steep))
    for dates, block in blocks:
        seen = np.isfinite(returns[dates])
        is_open = seen.any(axis=1)
        rows.append(np.full((len(Ledger._fields), *block.shape[:2]), np.nan))
        if not is_open.any():
            continue
        held = as_books(block if is_open.all() else block[is_open], cap)
        r = np.where(seen, returns[dates], 0.0)[is_open, None]
        grown = held * (1 + r)
        size = trades_of(held, grown, before)
        np.abs(size, out=size)
        before = grown[-1]

        gross, cost = np.vecdot(held, r), size @ flat.copy()
        if steep.any():
            cost += (size * np.sqrt(size)) @ steep.copy()
        lacking = ~seen[is_open, None]
        some = lacking.any(axis=(0, 1))
        unpaid = np.vecdot(np.abs(held[:, :, some]), lacking[:, :, some])
        rows[-1][:, is_open] = gross, gross - cost, size.sum(axis=2), unpaid
    return Ledger(*np.concatenate(rows, axis=1))
