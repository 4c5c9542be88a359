"""Figures of what a book earned, and where."""

import pandas as pd
from matplotlib.axes import Axes

from firm.plots.figures import by_date
from firm.plots.style import BLACK
from firm.trading import drawdown


def profit(above: Axes, below: Axes, net_returns: pd.DataFrame) -> None:
    """Draw each column's running profit on one axes, and its drawdown on another."""
    by_date(above, net_returns.cumsum())
    by_date(below, -drawdown(net_returns), legend=False)
    above.set(xlabel="", ylabel="net profit")
    below.set(ylabel="drawdown")
    for ax in (above, below):
        ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:zg}%")


def bars(ax: Axes, table: pd.DataFrame, color: str) -> None:
    """Draw a table's first column as bars, with two of its standard errors ``se`` each way."""
    labels = [str(label) for label in table.index]
    ax.bar(labels, table.iloc[:, 0], yerr=2 * table["se"].fillna(0), color=color, capsize=3)
    ax.axhline(0, color=BLACK, linewidth=0.8)
    ax.grid(axis="x", visible=False)
