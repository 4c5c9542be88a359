"""What a name pays from one date's trade to the next, whatever the target's horizon."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from firm._base.arrays import Array, Positions, ratio
from firm.panel.targets import after_total_losses


class Paid(NamedTuple):
    """Returns in real units."""

    returns: Array  # (dates, names), with a row of NaN where there is no trading, or no news yet
    known: Array  # the same, without what a halted name pays only when it reopens
    waits: Positions | int  # on each date and one more, how old the newest known row of that is


def rows_held(entries: Positions, n_rows: int) -> Positions:
    """Return for how many rows each trade is held, given the rows on which they are made."""
    steps = np.diff(entries)
    last = steps[0] if steps.size and (steps == steps[0]).all() else n_rows
    return np.append(steps, last)


def returns_between(
    values: Array, kind: str, entries: Positions, exits: Positions, names: pd.Index
) -> tuple[Array, Array]:
    """``P[exit] / P[entry] - 1``, from prices or returns: in the end, and as known at the exit.

    An order in a name that has no price is filled at its next one, or at its last if none comes. So
    a halt's jump goes to whoever held the name before it. With no news between the rows, it is NaN.
    """
    values = np.where(np.isfinite(values), values, np.nan)
    if kind == "prices":
        values = after_total_losses(values, names)
        latest, filled = pd.DataFrame(values).ffill(), pd.DataFrame(values).bfill().ffill()
    else:
        latest = filled = pd.DataFrame(np.nancumprod(1 + values, axis=0))
    news = np.isfinite(values).cumsum(axis=0)
    ended = exits < len(values)
    entries, exits = entries[ended], exits[ended]
    bought = filled.to_numpy()[entries]
    final, known = np.full((2, len(ended), len(names)), np.nan)
    has_news = news[exits] > news[entries]
    known[ended] = np.where(has_news, ratio(latest.to_numpy()[exits], bought, np.nan) - 1, np.nan)
    paid = ratio(filled.to_numpy()[exits], bought, np.nan) - 1
    final[ended] = np.where(has_news | (paid != 0), paid, np.nan)
    return final, known
