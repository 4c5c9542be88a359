"""What a name pays from one date's trade to the next, whatever the target's horizon."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from firm._base.arrays import Array, Positions, ratio
from firm.panel.targets import after_total_losses


class Paid(NamedTuple):
    """Returns in real units."""

    returns: Array  # (dates, names), with a row of NaN where there is no trading, or no news yet
    wait: int  # how many dates pass before a row is known


def rows_held(entries: Positions, n_rows: int) -> Positions:
    """Return for how many rows each trade is held, given the rows on which they are made."""
    steps = np.diff(entries)
    last = steps[0] if steps.size and (steps == steps[0]).all() else n_rows
    return np.append(steps, last)


def returns_between(
    values: Array, kind: str, entries: Positions, exits: Positions, names: pd.Index
) -> Array:
    """``P[exit] / P[entry] - 1``, from prices or past returns. A price holds until the next.

    A name with no news between the two rows gets NaN.
    """
    values = np.where(np.isfinite(values), values, np.nan)
    if kind == "prices":
        values = after_total_losses(values, names)
        P = pd.DataFrame(values).ffill().to_numpy()
    else:
        P = np.nancumprod(1 + values, axis=0)
    news = np.isfinite(values).cumsum(axis=0)
    ended = exits < len(values)
    entries, exits = entries[ended], exits[ended]
    growth = ratio(P[exits], P[entries], np.nan)
    returns = np.full((len(ended), len(names)), np.nan)
    returns[ended] = np.where(news[exits] > news[entries], growth - 1, np.nan)
    return returns
