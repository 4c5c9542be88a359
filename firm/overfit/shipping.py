"""The gate of the article that Part II tests. ``reality`` holds the test that decides."""

from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm.overfit.breadth import effective_n
from firm.overfit.sharpe import deflated_sharpe, luck_benchmark, sharpe_ratio
from firm.overfit.splits import pbo
from firm.overfit.trials import independent_dates, read_trials, require_returns

LEAST_DSR, MOST_PBO = 0.95, 0.2


@dataclass(frozen=True, eq=False, repr=False)
class Gate:
    """What ``gate`` found. It is true if the best trial passed."""

    best: Any  #: the label of the trial with the highest Sharpe ratio
    sharpe: float  #: that ratio, annualised
    _band: pd.DataFrame
    dsr: float  #: the one that the verdict uses
    pbo: float  #: the probability of backtest overfitting
    independent_dates: int  #: how many dates the DSR counted

    @property
    def band(self) -> pd.DataFrame:
        """For each estimator: ``effective N``, the ``luck`` benchmark and ``DSR``."""
        return self._band.copy()

    @property
    def passed(self) -> bool:
        """Is the DSR at least 0.95, and the PBO at most 0.2?"""
        return self.dsr >= LEAST_DSR and self.pbo <= MOST_PBO

    @property
    def reason(self) -> str:
        """The verdict in words."""
        luck = "clear of" if self.dsr >= LEAST_DSR else "not clear of"
        choice = "holds up" if self.pbo <= MOST_PBO else "does not hold up"
        return (
            f"{'Pass' if self.passed else 'Fail'}. The best trial, {self.best!r}, has a Sharpe "
            f"ratio of {self.sharpe:.2f}. That is {luck} luck (DSR {self.dsr:.3f}; {LEAST_DSR} or "
            f"more passes). Picking the best {choice} on other dates (PBO {self.pbo:.3f}; "
            f"{MOST_PBO} or less passes)."
        )

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{self.band.to_string(float_format='{:.3f}'.format)}\n\n{fill(self.reason, 80)}"


def gate(
    returns: ArrayLike, periods_per_year: float, blocks: int = 16, estimator: str | None = None
) -> Gate:
    """Judge the best of all the trials in a search, by its DSR and by the search's PBO.

    This is the article's rule. Its PBO fails a search among good trials that are all alike, so
    use ``reality_check`` to decide whether the best one makes money.

    The DSR is worked out for each estimate of ``effective_n``. The verdict uses the lowest, unless
    you name an ``estimator``. Trials that you leave out of ``returns`` cannot be allowed for.
    If returns run in streaks, as overlapping ones do, the DSR counts fewer dates. Prices, running
    totals and 1 + returns are refused.
    """
    r, labels = read_trials(returns)
    require_returns(r, labels)
    sharpes = sharpe_ratio(r, periods_per_year)
    best, spread = int(sharpes.argmax()), sharpes.var(ddof=1)
    z = (r[:, best] - r[:, best].mean()) / r[:, best].std()
    shape = np.mean(z**3), max(np.mean(z**4), 1.0)
    T = independent_dates(r, best)

    counts = effective_n(r)
    if estimator is not None and estimator not in counts:
        raise ValueError(f"there is no estimator {estimator!r}; choose from {list(counts.index)}")
    band = counts.to_frame()
    band["luck"] = [luck_benchmark(n, spread) for n in counts]
    band["DSR"] = [
        deflated_sharpe(sharpes[best], T, n, spread, *shape, periods_per_year=periods_per_year)
        for n in counts
    ]
    dsr = band["DSR"].min() if estimator is None else band["DSR"][estimator]
    winner = labels.tolist()[best]
    return Gate(winner, float(sharpes[best]), band, float(dsr), pbo(r, blocks).probability, T)
