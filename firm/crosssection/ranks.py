"""A speed trick: rank every signal and the target among the names that have both.

Each signal has its own gaps, so the target needs other ranks for each. The trick is to sort it only
once: in its order, a name's rank is a running count of the names that the signal covers.
"""

import numpy as np

from firm._base.arrays import Array
from firm.crosssection.sums import differ


def paired_ranks(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """Return both sets of ranks as (dates, signals, names), and how many pairs each row has.

    Ranks are centred and doubled, and ties share their mean. Unpaired names get 0, and so does all
    of a constant. The names are in no particular order, but the same in both.
    """
    T, N, K = X.shape
    y = np.where(np.isfinite(y), y, np.nan)
    by_y = (y.argsort(axis=1) + N * np.arange(T)[:, None]).ravel()
    X, y = X.reshape(-1, K).take(by_y, axis=0).reshape(X.shape), y.take(by_y).reshape(T, N)
    X[np.isnan(y)] = X[np.isinf(X)] = np.nan
    paired = np.isfinite(X)

    counted = np.zeros((T, N + 1, K), np.int32)
    np.cumsum(paired, axis=1, out=counted[:, 1:])
    n, date = counted[:, -1], np.arange(T)[:, None]
    first, last = _runs(y)
    y_ranks = (counted[date, first] + counted[date, last + 1] - n[:, None]) * paired
    y_ranks[~differ(y[:, 0], np.fmax.reduce(y, axis=1))] = 0

    # NumPy sorts fastest along contiguous rows that hold no NaN.
    by_x = np.where(paired, X, np.inf).transpose(0, 2, 1).copy().argsort(axis=2)
    by_x *= K
    by_x += (np.arange(K) + N * K * date)[:, :, None]  # now positions in the whole block
    rows, y_ranks, inside = X.take(by_x), y_ranks.take(by_x), np.arange(N) < n[:, :, None]
    first, last = _runs(rows)
    x_ranks = (first + last + 1.0 - n[:, :, None]) * inside
    x_ranks[~differ(rows[:, :, 0], np.fmax.reduce(rows, axis=2))] = 0
    return x_ranks, y_ranks.astype(float), n


def _runs(rows: Array) -> tuple[np.ndarray, np.ndarray]:
    """Return where each value's run of equal values starts and ends, along sorted rows."""
    N, new = rows.shape[-1], np.ones(rows.shape, dtype=bool)
    np.not_equal(rows[..., 1:], rows[..., :-1], out=new[..., 1:])
    if new.all():
        return np.arange(N), np.arange(N)
    starts = np.flatnonzero(new)
    lengths = np.diff(starts, append=rows.size)
    first = (starts % N).repeat(lengths)
    last = (starts % N + lengths - 1).repeat(lengths)
    return first.reshape(rows.shape), last.reshape(rows.shape)
