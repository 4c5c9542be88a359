"""From scores to positions, and from positions to trades."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import ONE_SIGNAL, PANEL, Array, finite, floats, require_names
from firm._base.labels import along, like
from firm.trading.following import aims_of, as_books, follow, require_cap, require_rate


def positions(scores: ArrayLike, rate: float = 1, cap: float | None = None) -> Any:
    """``aim = z / sum(abs(z))``: a long-short book, from each date's z-scores.

    ``scores`` is (dates, names), or (dates, names, signals) for a book of each signal's own. A name
    with no score is not held. With a ``rate`` below 1 the book is slow: it follows an average that
    moves that share of the way to the aim on each date, and is scaled back to full size. No
    position is larger than ``cap``, and what is cut off goes to the other names on its side.

    >>> positions([[1, 2, 6]])
    array([[-0.33333333, -0.16666667,  0.5       ]])
    """
    values = floats(scores, "scores", ONE_SIGNAL, PANEL)
    require_names(values.shape[1], "scores")
    require_rate(rate)
    require_cap(cap, values.shape[1])
    aims, scored = aims_of(np.atleast_3d(values))
    held = as_books(follow(aims, scored, np.full((len(aims), 1), rate)), cap)
    held *= scored
    return like(scores, held.mT.reshape(values.shape))


def orders(books: ArrayLike) -> tuple[Any, Any]:
    """Return all that the books buy and all that they sell, each as (dates, names).

    ``books`` is (dates, names), or (dates, names, books) for several with equal capital. The
    first date builds them from nothing.
    """
    each = read_books(books)
    buys, sells = sides(trades_of(each, each))
    return like(books, buys), like(books, sells)


def turnover(books: ArrayLike) -> pd.DataFrame:
    """Return each date's ``gross`` trading, and the ``net`` left after opposite orders cross."""
    buys, sells = orders(read_books(books))
    gross = (buys + sells).sum(axis=1)
    net = np.abs(buys - sells).sum(axis=1)
    return pd.DataFrame({"gross": along(books, 0, gross), "net": along(books, 0, net)})


def trades_of(held: Array, grown: Array, before: Array | float = 0.0) -> Array:
    """``trade[t] = held[t] - grown[t - 1]``, where ``grown`` is a book at the end of its period."""
    trades = np.empty_like(held)
    np.subtract(held[0], before, out=trades[0])
    np.subtract(held[1:], grown[:-1], out=trades[1:])
    return trades


def sides(trades: Array) -> tuple[Array, Array]:
    return np.maximum(trades, 0).mean(axis=2), np.maximum(-trades, 0).mean(axis=2)


def read_books(books: ArrayLike) -> Array:
    return np.atleast_3d(finite(books, "books", ONE_SIGNAL, "(dates, names, books)"))
