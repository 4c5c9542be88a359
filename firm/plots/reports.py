"""A comparison as one HTML page, which needs nothing else to open."""

import base64
import io
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from firm import plots
from firm._base.arrays import require_kind
from firm._base.files import write_whole
from firm._base.pages import render
from firm.evaluation import research
from firm.evaluation.cards import card
from firm.evaluation.comparison import Comparison
from firm.evaluation.feeds import DeadFeed
from firm.evaluation.profiles import Profile, profile
from firm.panel.exposures import Exposures

SHOWN = 10  # names at each end of the composite
HEADLINE = {
    "net_sharpe": "Sharpe ratio after costs",
    "se": "its standard error",
    "gross_sharpe": "Sharpe ratio before costs",
    "net_return": "Net return a year",
    "drawdown": "Worst drawdown",
    "turnover": "Share of the book traded on a date",
    "break_even": "Break-even cost of each dollar traded",
}


def report(
    result: Comparison,
    path: str | Path,
    rule: Any = None,
    *,
    candidate: Hashable | None = None,
    title: str = "Signal combination report",
    rationale: str = "",
    sources: str = "",
    exposures: Exposures | None = None,
) -> Path:
    """Write a page to decide from: the decision, the profit, the ``profile``, and the evidence.

    ``rule`` is the one to feature: by default the first of ``net``, ``adaptive`` and ``equal`` that
    ran, but never the winner for being the winner. ``candidate`` adds what one signal contributes,
    and ``exposures`` the book's bets on them. A decision and a profit need a comparison with costs.
    """
    require_kind(result, "result", Comparison, "make one with firm.compare(panel)")
    panel, path = result.panel, Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"the report is a web page, so its name must end in .html, not {path.name!r}"
        )
    if rule is None:
        rule = next(name for name in ["net", "adaptive", "equal"] if name in result.table.index)
    rule = result.label(rule)
    signals = research.redundancy(panel)
    parts, readable = profile(result, rule, exposures), result.readable()
    both = list(dict.fromkeys([rule, "equal"]))
    tables = {
        "comparison": readable if result.has_costs else readable.assign(turnover=result.turnover),
        "years": _in_per_cent(parts.years),
        "horizons": parts.horizons,
        "quantiles": parts.quantiles,
        "exposures": _flat(parts.exposures).map("{:z.3f}".format, na_action="ignore"),
        "data": panel.summary().to_frame(),
        "ceiling": research.ceiling(panel).to_frame(""),
        "signals": signals,
    }
    if result.has_costs:
        tables["headline"] = readable.loc[both, list(HEADLINE)].rename(columns=HEADLINE).T
        tables["comparison"] = readable.drop(
            columns=["gross_sharpe", "net_return", "p_value", "rate"]
        )
    no_book = ""
    try:
        today = result.today(rule).dropna()
        ends = pd.concat([today[:SHOWN], today[-SHOWN:]])
        tables["today"] = today if len(today) <= 2 * SHOWN else ends
    except DeadFeed as why:
        no_book = str(why)
    described: Any = "It has no weights, or too few judged dates, so there is no card."
    if rule in result.weights:
        signals["latest weight"] = result.weights[rule].iloc[-1].to_numpy()
        if pd.notna(result.table["se"][rule]):
            described = card(result, rule, rationale=rationale, sources=sources)
    if candidate is not None:
        tables["candidate"] = research.contribution(
            panel, candidate, result.rule(rule), **result.settings
        )
    page = render(
        "plots/report.html",
        title=title,
        result=result,
        rule=rule,
        candidate=candidate,
        card=described,
        no_book=no_book,
        tables={name: _html(table) for name, table in tables.items()},
        terms=_terms(result.settings) if result.has_costs else "",
        figures=_figures(result, both, parts),
    )
    write_whole(path, page)
    return path


def _html(table: pd.DataFrame) -> str:
    with pd.option_context("display.max_colwidth", None):
        return table.to_html(border=0, float_format="{:.4f}".format, na_rep="", index_names=False)


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis([": ".join(label) for label in table.index])


def _in_per_cent(years: pd.DataFrame) -> pd.DataFrame:
    shown = years.copy()
    for column in years:
        if column[0] in ("net return", "drawdown"):  # type: ignore[index]
            shown[column] = years[column].map("{:z.1%}".format, na_action="ignore")
    return shown


def _terms(settings: dict[str, Any]) -> str:
    costs, capital, cap = settings["costs"], settings.get("capital"), settings.get("cap")
    spread, fee = (np.nanmedian(np.asarray(part)) * 1e4 for part in (costs.spread, costs.fee))
    text = f"A typical name pays half a spread of {spread:.3g} basis points and a fee of {fee:.3g}"
    if np.any(costs.impact):
        text += f", plus the market impact of a book of ${capital:,.0f}"
    return f"{text}." if cap is None else f"{text}. No position is above {100 * cap:g}%."


def _figures(result: Comparison, both: list[str], parts: Profile) -> dict[str, str]:
    with matplotlib.rc_context(plots.STYLE):
        figures = {name: Figure(figsize=(7, 2.8)) for name in ["history", "horizons", "quantiles"]}
        figures["gains"] = Figure(figsize=(7, 1.2 + 0.28 * len(result.table)))
        axes = {name: figure.add_subplot() for name, figure in figures.items()}
        result.plot(axes["gains"])
        plots.running_total(axes["history"], result.ic[both])
        plots.bars(axes["horizons"], parts.horizons, plots.colour(both[0]))
        axes["horizons"].set(xlabel="dates of delay", ylabel="IC")
        plots.bars(axes["quantiles"], parts.quantiles, plots.colour(both[0]))
        axes["quantiles"].set(xlabel="quantile of the score", ylabel="target, above average")
        if result.has_costs:
            axes["quantiles"].set_ylabel("return a year, above average")
            axes["quantiles"].yaxis.set_major_formatter(PercentFormatter(1))
            figures["profit"] = Figure(figsize=(7, 4.4))
            above, below = figures["profit"].subplots(2, sharex=True, height_ratios=[2, 1])
            plots.profit(above, below, result.net_returns[both])
        return {name: _png(figure) for name, figure in figures.items()}


def _png(figure: Figure) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
