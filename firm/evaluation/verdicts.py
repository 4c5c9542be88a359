"""A comparison's table, put into words."""

import pandas as pd

from firm.evaluation.tables import ByProfit

LEVEL = 0.05


def verdict(table: pd.DataFrame) -> str:
    """Say in one sentence which rules beat equal weights, allowing for their number."""
    if len(table) == 1:
        return "Only equal weights were tried."
    tested = table.dropna(subset="p_adjusted").sort_values("gain", ascending=False)
    if tested.empty:
        return "No rule could be tested against equal weights: too few dates were judged."
    ahead = (tested["gain"] > 0) & (tested["p_adjusted"] < LEVEL)
    after_costs, of, digits = "", "", 4
    if "net_sharpe" in table:
        ahead &= tested["net_sharpe"] > 0  # to lose less is not to win
        after_costs, of, digits = " after costs", " in net Sharpe ratio", 2
    winners = tested[ahead]
    best = (tested if winners.empty else winners).iloc[0]
    tried = "1 rule" if len(tested) == 1 else f"{len(tested)} rules"
    return (
        f"Allowing for the {tried} tried, {_listed(winners.index)} beat equal weights{after_costs} "
        f"at the {LEVEL:.0%} level; the best gain{of} was {best['gain']:+.{digits}f} ({best.name}, "
        f"standard error {best['gain_se']:.{digits}f})."
    )


def on_trading(table: pd.DataFrame, profit: ByProfit, rate: float | None) -> list[str]:
    """Say how the books were traded, and what could not be counted."""
    said = []
    lost_less = table.query(f"gain > 0 and p_adjusted < {LEVEL} and net_sharpe <= 0")
    if len(lost_less):
        said.append(f"{_listed(lost_less.index)} lost less than equal weights, but still lost.")
    if rate is None:
        said.append(
            "Every rule chose from the past how fast to trade. At full speed, equal weights would "
            f"have had a net Sharpe ratio of {profit.sharpe(profit.full_speed):.2f}."
        )
    unpaid = pd.Series(profit.ledgers["equal"].unpaid).mean()
    if unpaid > 0:
        said.append(
            f"On average {100 * unpaid:.2g}% of the book was in names with no return, which earned "
            "nothing. If they were delisted at a loss, add that return."
        )
    return said


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Round the table's numbers into text."""
    digits = 2 if "net_sharpe" in table else 4
    shown = table.astype(object)
    for labels, layout in [
        (["ic"], "{:.4f}".format),
        (["net_sharpe", "gross_sharpe", "se", "gain_se"], f"{{:.{digits}f}}".format),
        (["gain"], f"{{:+.{digits}f}}".format),
        (["p_value", "p_adjusted"], lambda p: "<0.001" if p < 0.001 else f"{p:.3f}"),
        (["net_return", "drawdown"], "{:.1%}".format),
        (["turnover", "rate"], "{:.2f}".format),
        (["break_even"], lambda cost: f"{cost * 1e4:.0f} bp"),
    ]:
        columns = table.columns.intersection(labels)
        shown[columns] = table[columns].map(layout, na_action="ignore").astype(object).fillna("")
    shown.loc["equal", ["gain", "gain_se"]] = ""
    return shown.drop(columns="note").rename_axis(None)


def _listed(labels: pd.Index) -> str:
    *others, last = [str(label) for label in labels] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last
