"""A careful entry to a challenge, which reads nothing but the handout's two tables."""

import numpy as np
import pandas as pd

import firm
from firm import combine, trading

TOO_GOOD, TWINS = 0.1, 0.97


def cleaned(history: pd.DataFrame, future: pd.DataFrame) -> tuple[firm.Panel, np.ndarray]:
    """Return the history as a panel, and the future's signals, with the faults mended."""
    whole = firm.Panel.from_frame(pd.concat([history, future]), name="name", missing=[])
    H = history["date"].nunique()
    X, y = whole.X.copy(), whole.y[:H]
    ic = pd.DataFrame(combine.ic_matrix(X[:H], y))
    C = np.corrcoef(np.nan_to_num(combine.zscore(X[H - 24 : H])).reshape(-1, X.shape[2]).T)

    leaks = ic.mean() > TOO_GOOD
    copies = (np.triu(C, 1) > TWINS).any(axis=0)
    family = np.where(np.abs(C) > 0.15, np.sign(C), 0)
    against = (family < 0).sum(axis=1) - (family > 0).sum(axis=1)
    X[:, :, (against > 0) | ((against == 0) & (ic.mean() < 0))] *= -1

    by_family = ic.fillna(0) @ family
    early, late = by_family[: H // 3], by_family[-H // 3 :]
    fall = (early.mean() - late.mean()) / np.hypot(early.sem(), late.sem())
    dead = (fall > 3) & (late.mean().abs() < 2 * late.sem())
    keep = ~(leaks | copies | dead).to_numpy()
    return firm.Panel(X[:H, :, keep], y, missing=[]), X[H:, :, keep]


def fitted(panel: firm.Panel, future: np.ndarray, cost: float, rules: list[str]) -> dict:
    """Return each rule's book for the future, at the rate that it chose on the history."""
    costs = trading.Costs(spread=0, fee=cost, impact=0)
    result = firm.compare(panel, rules, costs=costs, periods_per_year=12)
    blends = {rule: result.blend(rule) for rule in rules}
    return {
        rule: trading.positions(combine.blend(future, blend.weights.to_numpy()), blend.rate)
        for rule, blend in blends.items()
    }
