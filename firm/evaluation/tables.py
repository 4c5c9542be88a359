"""A comparison's table. Each rule has a series over the dates, whose mean is what is judged."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd

from firm._base.arrays import Array, ratio
from firm.evaluation.ledgers import Ledger, averages, keep_ledger
from firm.evaluation.terms import Terms
from firm.evaluation.walks import Walk
from firm.inference import max_t, mean_with_error
from firm.panel import Panel
from firm.trading.performance import drawdown, sharpe_terms

MOST_UNPAID = 0.1  # of the book


class Judge(Protocol):
    """Gives each rule a series, and its lead over equal weights on the same dates."""

    @property
    def column(self) -> str: ...
    @property
    def overlap(self) -> int: ...
    def own(self, label: str) -> Array: ...
    def lead(self, label: str) -> Array: ...
    def more(self, label: str) -> dict[str, float]: ...


@dataclass(frozen=True, eq=False)
class ByIC:
    """Judges the mean IC."""

    walks: dict[str, Walk]
    overlap: int
    column: str = "ic"

    def own(self, label: str) -> Array:
        return self.walks[label].ic

    def lead(self, label: str) -> Array:
        return (self.own(label) - self.own("equal")).round(12)  # rounding is no gain

    def more(self, label: str) -> dict[str, float]:
        return {}


@dataclass(frozen=True, eq=False)
class ByProfit:
    """Judges the Sharpe ratio after costs."""

    walks: dict[str, Walk]
    ledgers: dict[str, Ledger]
    terms: Terms
    full_speed: Array  # the net returns of equal weights with no smoothing
    overlap: int = 1
    column: str = "net_sharpe"

    def own(self, label: str) -> Array:
        return sharpe_terms(self.ledgers[label].net, self.terms.periods_per_year)

    def lead(self, label: str) -> Array:
        return sharpe_lead(
            self.ledgers[label].net, self.ledgers["equal"].net, self.terms.periods_per_year
        )

    def more(self, label: str) -> dict[str, float]:
        gross, net, traded, _ = map(pd.Series, self.ledgers[label])
        return {
            "gross_sharpe": self.sharpe(self.ledgers[label].gross),
            "net_return": net.mean() * self.terms.periods_per_year,
            "drawdown": drawdown(net).max(),
            "turnover": traded.dropna().iloc[1:].mean(),  # the first date builds the book
            "break_even": float(ratio(gross.sum(), traded.sum(), np.nan)),
            "rate": pd.Series(self.walks[label].speed)[net.notna()].mean(),
            "ic": pd.Series(self.walks[label].ic).mean(),
        }

    def sharpe(self, returns: Array) -> float:
        return pd.Series(sharpe_terms(returns, self.terms.periods_per_year)).mean()


def by_profit(walks: dict[str, Walk], panel: Panel, terms: Terms, cap: float | None) -> ByProfit:
    """Trade each rule's book, and that of equal weights at full speed."""
    first = len(panel.dates) - len(walks["equal"].ic)
    rates = np.column_stack(
        [*(walk.speed for walk in walks.values()), np.ones(len(panel.X) - first)]
    )
    books = averages([*walks.values(), walks["equal"]], panel.X[first:], rates)
    every = np.array(keep_ledger(books, terms.returns[first:], terms, cap))
    ledgers = {
        label: Ledger(*np.where(walk.answered, every[:, :, b], np.nan))
        for b, (label, walk) in enumerate(walks.items())
    }
    unpaid = pd.Series(ledgers["equal"].unpaid).mean()
    if not unpaid <= MOST_UNPAID:
        raise ValueError(
            f"{np.nan_to_num(unpaid, nan=1):.0%} of the book is in names with no return on that "
            "date; give them their returns, or say who may be held with universe="
        )
    return ByProfit(walks, ledgers, terms, Ledger(*every[:, :, -1]).net)


def sharpe_lead(returns: Array, other: Array, periods_per_year: float) -> Array:
    """Return terms whose mean is one Sharpe ratio less another, on the dates that both have."""
    gaps = 0 * returns * other
    own, theirs = (sharpe_terms(r + gaps, periods_per_year) for r in (returns, other))
    return (own - theirs).round(8)  # rounding is no gain


def table_of(judge: Judge, walks: dict[str, Walk]) -> pd.DataFrame:
    """Return a row for each rule. The first is equal weights, which are not on trial."""
    leads = np.column_stack([judge.lead(label) for label in walks])
    leads[:, 0] = np.nan
    most = np.isfinite(judge.own("equal")).sum()
    rows: list[dict[str, Any]] = []
    for (label, walk), p_adjusted in zip(walks.items(), max_t(leads, judge.overlap), strict=True):
        own = mean_with_error(judge.own(label), judge.overlap)
        gain = mean_with_error(judge.lead(label), judge.overlap)
        judged = int(np.isfinite(judge.own(label)).sum())
        note = f"judged on {judged} of {most} dates, because {walk.failure}"
        row = {
            judge.column: own.mean,
            "se": own.se,
            "gain": gain.mean,
            "gain_se": gain.se,
            "p_value": np.nan if label == "equal" else gain.p_value,
            "p_adjusted": p_adjusted,
        }
        rows.append(row | judge.more(label) | {"dates": judged, "note": walk.failure and note})
    return pd.DataFrame(rows, pd.Index(list(walks), name="rule"))
