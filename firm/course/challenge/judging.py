"""Trade an entry's scores through the future."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from firm import trading
from firm._base.arrays import Array
from firm.crosssection.ic import ic_series
from firm.evaluation.tables import sharpe_lead
from firm.inference import Estimate, mean_with_error
from firm.trading.performance import sharpe_terms

MONTHS = 12


class Traded(NamedTuple):
    """A book's IC and its returns, on each date."""

    ics: Array
    gross: Array
    net: Array
    turnover: float  # a month's, on average

    @property
    def ic(self) -> Estimate:
        return mean_with_error(self.ics)

    @property
    def sharpe(self) -> Estimate:
        return mean_with_error(sharpe_terms(self.net, MONTHS))

    @property
    def gross_sharpe(self) -> float:
        return float(sharpe_terms(self.gross, MONTHS).mean())

    def lead_over(self, other: "Traded") -> Estimate:
        """Both met the same luck, so the gap is known better than either ratio."""
        return mean_with_error(sharpe_lead(self.net, other.net, MONTHS))


def costs_of(cost: float) -> trading.Costs:
    return trading.Costs(spread=0, fee=cost, impact=0)


def traded(scores: Array, returns: Array, cost: float) -> Traded:
    """Hold the z-scores, scaled to an absolute sum of 1, and pay for every change."""
    book = trading.positions(scores)
    earned: pd.DataFrame = trading.backtest(book, returns, 0, costs_of(cost), drift=True)
    gross, net = earned["gross"].to_numpy(), earned["netted"].to_numpy()
    ics = np.nan_to_num(ic_series(scores, returns))  # a flat score earns 0
    return Traded(ics, gross, net, float(np.mean(gross - net) / cost))


def places(books: list[Traded]) -> list[tuple[int, int]]:
    """Return the best and the worst place that each entry could have, but for luck.

    It is behind another only if the gap is significant at 5%, allowing for all that it meets.
    """
    n = len(books)
    beats = np.zeros((n, n), dtype=bool)
    for i, j in zip(*np.triu_indices(n, 1), strict=True):
        lead = books[i].lead_over(books[j])
        if lead.p_value < 0.05 / (n - 1):
            beats[(i, j) if lead.mean > 0 else (j, i)] = True
    return [(1 + int(beats[:, k].sum()), n - int(beats[k].sum())) for k in range(n)]


def mark_for(sharpe: float, equal: float, oracle: float) -> float:
    """Equal weights get 5 out of 10, and the oracle 10. Too small a gap would mark only luck."""
    return round(float(np.clip(5 + 5 * (sharpe - equal) / max(oracle - equal, 1), 0, 10)), 1)
