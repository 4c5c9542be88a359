"""What a book earns, before and after costs."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import ONE_SIGNAL, Array, floats, require_kind
from firm._base.labels import is_frame, lined_up, matched
from firm.panel.assembly import on_the_dates
from firm.panel.dates import read_dates
from firm.panel.wide import read_wide
from firm.trading.books import read_books, sides, trades_of
from firm.trading.costs import Costs


def backtest(
    books: ArrayLike,
    returns: ArrayLike,
    capital: float,
    costs: Costs | None = None,
    *,
    drift: bool = False,
) -> pd.DataFrame:
    """``sum(positions x returns) - costs``: what books with equal capital earn on each date.

    ``returns[t]``, (dates, names), is earned by the positions of date t, until the next date. The
    column ``gross`` is before costs. In ``netted`` only the net order goes to market. In ``apart``
    all the buys in a name go as one order and all the sells as another. A date with no returns at
    all, such as the newest, earns NaN. With ``drift``, a position grows with its return, and
    putting it back is a trade, as it is in ``compare``.
    """
    costs = Costs() if costs is None else costs
    require_kind(costs, "costs", Costs, "make one with Costs(spread=..., fee=...)")
    if is_frame(books) and is_frame(returns):
        returns = on_the_dates_of(books, returns)
    labelled: Any = books if is_frame(books) else returns
    r = floats(returns, "returns", ONE_SIGNAL)
    each = read_books(books)
    held = each.mean(axis=2)
    if held.shape != r.shape:
        raise ValueError(f"books cover (dates, names) = {held.shape}, but returns {r.shape}")
    dates, names = labelled.axes if is_frame(labelled) else map(pd.RangeIndex, r.shape)
    _require_returns(held, r, dates, names)

    seen = np.isfinite(r)
    r = np.where(seen, r, 0.0)
    gross = np.vecdot(held, r)
    gross[~seen.any(axis=1)] = np.nan
    grown = each * (1 + r[:, :, None]) if drift else each
    buys, sells = sides(trades_of(each, grown))
    costs = costs.for_names(names)
    netted = costs.of(buys - sells, capital).sum(axis=1)
    apart = (costs.of(buys, capital) + costs.of(sells, capital)).sum(axis=1)
    return pd.DataFrame({"gross": gross, "netted": gross - netted, "apart": gross - apart}, dates)


def on_the_dates_of(books: Any, returns: Any) -> pd.DataFrame:
    """Match a frame of returns to a book's labels."""
    if books.index.equals(returns.index) and books.columns.isin(returns.columns).all():
        return lined_up(returns, books, "returns")
    returns = matched(read_wide(returns, "returns"), books.columns, "returns", axis=1)
    values, passed_over = on_the_dates(read_dates(books.index), returns)  # as a panel would
    if len(passed_over):
        raise ValueError(
            f"returns has the date {passed_over[0]}, which lies between two of the book's, so it "
            "would be lost; give what is earned from each of the book's dates to the next"
        )
    return pd.DataFrame(values, books.index, books.columns)


def _require_returns(held: Array, r: Array, dates: pd.Index, names: pd.Index) -> None:
    seen = np.isfinite(r)
    unknown = (held != 0) & ~seen & seen.any(axis=1, keepdims=True)
    if unknown.any():
        t, i = np.argwhere(unknown)[0]
        raise ValueError(
            f"name {names[i]} is held on date {dates[t]} and has no return; "
            "fill in what it earned, such as its delisting return"
        )
