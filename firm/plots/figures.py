"""The kinds of figure that recur: bands, swarms, gains and running totals."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from firm.inference import Estimate
from firm.plots.style import BLACK, STYLE, colour


def reference(ax: Axes, rule: str, level: float, vertical: bool = False) -> None:
    """Mark the level of ``"equal"`` weights with dashes, or of the ``"oracle"`` with dots."""
    label, dashes = {"equal": ("equal weights", "--"), "oracle": ("oracle", ":")}[rule]
    line = ax.axvline if vertical else ax.axhline
    line(level, color=colour(rule), linestyle=dashes, linewidth=1.3, label=label)


def band(ax: Axes, draws: pd.DataFrame, color: str, label: str | None = None) -> None:
    """Draw the mean of each column of a table with a row for each draw, in its 90% range."""
    x = np.asarray(draws.columns, dtype=float)
    ax.fill_between(x, draws.quantile(0.05), draws.quantile(0.95), color=color, alpha=0.16, lw=0)
    ax.plot(x, draws.mean(), color=color, label=label)


def swarm(ax: Axes, draws: pd.DataFrame) -> None:
    """Draw a row of dots for each column, a bar at its mean and a diamond at its first draw."""
    jitter = np.random.default_rng(0).uniform(-0.22, 0.22, len(draws))
    for row, (rule, values) in enumerate(draws.items()):
        ax.plot(values, row + jitter, ".", color=colour(rule), alpha=0.4, markeredgewidth=0)
    rows = np.arange(draws.shape[1])
    ax.plot(draws.mean(), rows, "|", color=BLACK, markersize=16, markeredgewidth=2, label="mean")
    ax.plot(draws.iloc[0], rows, "D", color="white", markeredgecolor=BLACK, label="our draw")
    ax.locator_params(axis="x", nbins=5)
    _name_rows(ax, list(draws.columns))


def gains(estimates: Mapping[str, Estimate], ax: Axes | None = None, of: str = "mean IC") -> Axes:
    """Draw each rule's gain over equal weights, with its 95% interval."""
    with plt.rc_context(STYLE):
        if ax is None:
            ax = plt.subplots(figsize=(7, 1.2 + 0.28 * len(estimates)))[1]
        for row, (rule, gain) in enumerate(estimates.items()):
            ax.errorbar(gain.mean, row, xerr=gain.margin, fmt="o", color=colour(rule), capsize=3)
        reference(ax, "equal", 0.0, vertical=True)
        _name_rows(ax, list(estimates))
        ax.set_xlabel(f"{of} gained over equal weights, with 95% interval")
    return ax


def running_total(ax: Axes, ic: pd.DataFrame) -> None:
    """Draw the running sum of each column of ICs. Its slope is the mean IC at the time."""
    by_date(ax, ic.cumsum())
    ax.set_ylabel("running total of the IC")


def by_date(ax: Axes, table: pd.DataFrame, legend: bool = True) -> None:
    """Draw a line for each rule's column, with equal weights in dashes."""
    dates = table.index.to_timestamp() if isinstance(table.index, pd.PeriodIndex) else table.index
    for rule, series in table.items():
        ax.plot(dates, series, "--" if rule == "equal" else "-", color=colour(rule))
    ax.set_xlabel("date")
    if legend:
        for text in ax.legend(ax.lines, [str(rule) for rule in table]).get_texts():
            text.set_parse_math(False)


def _name_rows(ax: Axes, labels: list[Any]) -> None:
    ax.set_yticks(range(len(labels)), [str(label) for label in labels], parse_math=False)
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.grid(axis="y", visible=False)
