"""A comparison's table, put into words."""

import pandas as pd

LEVEL = 0.05


def verdict(table: pd.DataFrame) -> str:
    """Say in one sentence which rules beat equal weights, allowing for their number."""
    if len(table) == 1:
        return "Only equal weights were tried."
    tested = table.dropna(subset="p_adjusted").sort_values("gain", ascending=False)
    if tested.empty:
        return "No rule could be tested against equal weights: too few dates were judged."
    winners = tested[(tested["gain"] > 0) & (tested["p_adjusted"] < LEVEL)]
    best = (tested if winners.empty else winners).iloc[0]
    tried = "1 rule" if len(tested) == 1 else f"{len(tested)} rules"
    return (
        f"Allowing for the {tried} tried, {_listed(winners.index)} beat equal weights at the "
        f"{LEVEL:.0%} level; the best gain was {best['gain']:+.4f} ({best.name}, standard error "
        f"{best['gain_se']:.4f})."
    )


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Round the table's numbers into text."""
    shown = table.astype(object)
    for columns, layout in [
        (["ic", "se", "gain_se"], "{:.4f}".format),
        (["gain"], "{:+.4f}".format),
        (["p_value", "p_adjusted"], lambda p: "<0.001" if p < 0.001 else f"{p:.3f}"),
    ]:
        shown[columns] = table[columns].map(layout, na_action="ignore").astype(object).fillna("")
    shown.loc["equal", ["gain", "gain_se"]] = ""
    return shown.drop(columns="note").rename_axis(None)


def _listed(labels: pd.Index) -> str:
    *others, last = [str(label) for label in labels] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last
