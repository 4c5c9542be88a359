"""A slow book, which follows its aim a share of the way on each date.

Arrays here are (dates, books, names), so that many books move in one step.
"""

import numpy as np

from firm._base.arrays import Array, number, ratio
from firm._base.blocks import in_blocks
from firm.crosssection.standardise import neutral_zscore


def aims_of(scores: Array) -> tuple[Array, Array]:
    """Return the aims for scores of (dates, names, books), and 1 where a name has a score."""
    return in_blocks(_aims, scores)


def follow(aims: Array, scored: Array, rates: Array, average: Array | float = 0.0) -> Array:
    """``average[t] = (1 - rate) average[t - 1] + rate aim[t]``, with rates of (dates, books).

    A name that has lost its score is dropped at once, and the rest share what it held, so that the
    longs still match the shorts. But on a date when no name has one, the book stays as it is.
    """
    blank = scored.max(axis=2, keepdims=True) == 0
    averages = aims * rates[..., None]
    kept = np.where(blank, 1.0, 1 - rates[..., None])
    complete = scored.min(axis=(1, 2))
    for t, today in enumerate(averages):
        today += kept[t] * average
        if not complete[t]:
            today *= scored[t] + blank[t] if blank[t].any() else scored[t]
            today -= scored[t] * ratio(today.sum(axis=-1), scored[t].sum(axis=-1))[..., None]
        average = today
    return averages


def as_books(averages: Array, cap: float | None = None) -> Array:
    """Scale each row to absolute sum 1, within the cap."""
    size = np.abs(averages).sum(axis=-1, keepdims=True)
    books = averages * ratio(1.0, np.where(size > 1e-12, size, 0.0))  # rounding is no view
    if cap is not None:
        over = np.abs(books).max(axis=-1) > cap
        books[over] = _capped(books[over], cap)
    return books


def require_rate(rate: float) -> None:
    if number(rate, "rate", most=1) == 0:
        raise ValueError("rate must be above 0, or the book would never trade")


def require_cap(cap: float | None, names: int) -> None:
    if cap is not None and number(cap, "cap (a share of the book)", most=1) * names < 1:
        raise ValueError(
            f"{names} names with a cap of {cap:g} cannot fill a book, whose absolute positions sum "
            f"to 1; the cap must be above {1 / names:.3g}"
        )


def _aims(scores: Array) -> tuple[Array, Array]:
    z, scored = neutral_zscore(scores)
    return as_books(np.ascontiguousarray(z.mT)), scored.mT


def _capped(books: Array, cap: float) -> Array:
    """``min(scale x position, cap)``, with the scale that makes each side a half again.

    If one side has too few names to reach a half, both sides are smaller.
    """
    sides = np.stack([np.maximum(books, 0), np.maximum(-books, 0)])
    sides[sides < 1e-12] = 0
    wanted = np.minimum(cap * np.count_nonzero(sides, axis=-1).min(axis=0), 0.5)
    full = np.zeros(sides.shape, dtype=bool)
    while True:  # each round fills another name, or is the last
        scale = ratio(wanted - cap * full.sum(axis=-1), np.vecdot(sides, ~full))
        scaled = sides * scale[..., None]
        overflows = (scaled > cap) & ~full
        if not overflows.any():
            longs, shorts = np.where(full, cap, scaled)
            return longs - shorts
        full |= overflows
