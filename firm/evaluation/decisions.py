"""Should this be traded? One sentence, from two tests.

The first is ``overfit.reality_check``'s: does the book make money after costs, allowing for every
rule tried? The second is the table's: does it beat equal weights?
"""

from typing import Any

import pandas as pd

from firm.evaluation.verdicts import LEVEL
from firm.inference import max_t
from firm.overfit.trials import FEWEST_DATES


def decision(table: pd.DataFrame, net_returns: pd.DataFrame, rule: str, leaks: list[str]) -> str:
    if leaks:
        return "Do not trade this: a signal seems to hold the future, so no result can be trusted."
    rows: Any = table.assign(p_profit=max_t(net_returns.to_numpy())).to_dict(orient="index")
    own, equal = rows[rule], rows["equal"]
    name = "equal weights" if rule == "equal" else rule
    if own["dates"] < FEWEST_DATES:
        return f"Do not trade {name} yet: {own['dates']} judged dates are too few to tell."

    def pays(row: dict[str, float]) -> bool:
        return row["net_sharpe"] > 0 and row["p_profit"] < LEVEL

    def earns(row: dict[str, float]) -> str:
        return f"net Sharpe ratio of {row['net_sharpe']:.2f} (standard error {row['se']:.2f})"

    lead = f"{own['gain']:+.2f} (standard error {own['gain_se']:.2f})"
    if pays(own) and own["gain"] > 0 and own["p_adjusted"] < LEVEL:
        return (
            f"Trade {name}: its {earns(own)} is clear of luck, and so is its gain over equal "
            f"weights, {lead}."
        )
    if pays(equal):
        unproven = f", and {name} has not been shown to do better, with a gain of {lead}"
        ending = "" if rule == "equal" else unproven
        return f"Trade equal weights: their {earns(equal)} is clear of luck{ending}."
    if pays(own):
        return (
            f"Trade {name}: its {earns(own)} is clear of luck where that of equal weights is not, "
            f"though the gap between them, {lead}, is unproven."
        )
    fault = f"could be luck (p = {own['p_profit']:.3f}, allowing for the rules tried)"
    if own["net_sharpe"] <= 0:
        fault = "means no profit after costs"
    others = (
        "" if rule == "equal" else f", and equal weights fail too, at {equal['net_sharpe']:.2f}"
    )
    return f"Do not trade {name}: a {earns(own)} {fault}{others}."
