"""What a series of profits says about a book whose capital stays the same."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import Array, floats, ratio
from firm._base.labels import like


def drawdown(returns: ArrayLike) -> Any:
    """``peak so far - profit so far``: how far a book is under water, as a share of its capital.

    ``returns`` is (dates,) or (dates, books). Profits are added, and not compounded.

    >>> drawdown([0.1, -0.3, 0.1, 0.4]).round(2)
    array([0. , 0.3, 0.2, 0. ])
    """
    profit = np.nancumsum(floats(returns, "returns", "(dates,)", "(dates, books)"), axis=0)
    return like(returns, np.maximum.accumulate(np.maximum(profit, 0)) - profit)


def sharpe_terms(returns: Array, periods_per_year: float) -> Array:
    """``SR + z - SR (z**2 - 1) / 2``: each date's part in the Sharpe ratio, which is their mean.

    ``z`` is the standardised return. A good date raises the mean, and a wild one raises the sd. To
    first order the ratio errs as the mean of these terms does (the delta method), so whatever tests
    a mean can test a Sharpe ratio, or the difference between two. Gaps stay gaps.
    """
    seen = returns[np.isfinite(returns)]
    if len(seen) < 2:
        return np.full(len(returns), np.nan)
    sd = seen.std(ddof=1)
    SR, z = ratio(seen.mean(), sd), ratio(returns - seen.mean(), sd)
    terms = SR + z - SR * (z**2 - (len(seen) - 1) / len(seen)) / 2
    return np.where(np.isfinite(returns), terms, np.nan) * np.sqrt(periods_per_year)
