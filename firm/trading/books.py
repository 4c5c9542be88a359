"""From scores to positions, and from positions to trades."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import ONE_SIGNAL, PANEL, Array, finite, floats, ratio, require_names
from firm._base.blocks import in_blocks
from firm._base.labels import along, like
from firm.crosssection.standardise import neutral_zscore


def positions(scores: ArrayLike) -> Any:
    """``z / sum(abs(z))``: a long-short book, from each date's z-scores.

    ``scores`` is (dates, names), or (dates, names, signals) for a book of each signal's own. A name
    with no score is not held.

    >>> positions([[1, 2, 6]])
    array([[-0.33333333, -0.16666667,  0.5       ]])
    """
    values = floats(scores, "scores", ONE_SIGNAL, PANEL)
    require_names(values.shape[1], "scores")
    held = in_blocks(_books, np.atleast_3d(values))
    return like(scores, held.reshape(values.shape))


def orders(books: ArrayLike) -> tuple[Any, Any]:
    """Return all that the books buy and all that they sell, each as (dates, names).

    ``books`` is (dates, names), or (dates, names, books) for several with equal capital. The
    first date builds them from nothing.
    """
    trades = np.diff(read_books(books), axis=0, prepend=0)
    buys = np.maximum(trades, 0).mean(axis=2)
    sells = np.maximum(-trades, 0).mean(axis=2)
    return like(books, buys), like(books, sells)


def turnover(books: ArrayLike) -> pd.DataFrame:
    """Return each date's ``gross`` trading, and the ``net`` left after opposite orders cross."""
    buys, sells = orders(read_books(books))
    gross = (buys + sells).sum(axis=1)
    net = np.abs(buys - sells).sum(axis=1)
    return pd.DataFrame({"gross": along(books, 0, gross), "net": along(books, 0, net)})


def read_books(books: ArrayLike) -> Array:
    return np.atleast_3d(finite(books, "books", ONE_SIGNAL, "(dates, names, books)"))


def _books(scores: Array) -> Array:
    z, _ = neutral_zscore(scores)
    size = np.abs(z).sum(axis=1, keepdims=True)
    return z * ratio(1.0, size)
