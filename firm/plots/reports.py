"""A comparison as one HTML page, which needs nothing else to open."""

import base64
import io
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from firm import plots
from firm._base.arrays import require_kind
from firm._base.files import write_whole
from firm._base.pages import render
from firm.evaluation import research
from firm.evaluation.cards import card
from firm.evaluation.comparison import Comparison
from firm.evaluation.feeds import DeadFeed

SHOWN = 10  # names at each end of the composite


def report(
    result: Comparison,
    path: str | Path,
    rule: Any = None,
    *,
    candidate: Hashable | None = None,
    title: str = "Signal combination report",
    rationale: str = "",
    sources: str = "",
) -> Path:
    """Write the verdict, the data's summary, the signals' overlap, a card and the latest composite.

    ``rule`` is the one to feature: by default ``adaptive`` if it ran, and otherwise ``equal``, but
    never the winner for being the winner. ``candidate`` adds what one signal contributes.
    """
    require_kind(result, "result", Comparison, "make one with firm.compare(panel)")
    panel, path = result.panel, Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"the report is a web page, so its name must end in .html, not {path.name!r}"
        )
    if rule is None:
        rule = "adaptive" if "adaptive" in result.table.index else "equal"
    rule = result.label(rule)
    signals = research.redundancy(panel)
    tables = {
        "comparison": result.readable().assign(turnover=result.turnover),
        "data": panel.summary().to_frame(),
        "ceiling": research.ceiling(panel).to_frame(""),
        "signals": signals,
    }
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
        **_figures(result, rule),
    )
    write_whole(path, page)
    return path


def _html(table: pd.DataFrame) -> str:
    with pd.option_context("display.max_colwidth", None):
        return table.to_html(border=0, float_format="{:.4f}".format, na_rep="", index_names=False)


def _figures(result: Comparison, rule: str) -> dict[str, str]:
    with matplotlib.rc_context(plots.STYLE):
        gains, history = Figure(figsize=(7, 1.2 + 0.28 * len(result.table))), Figure()
        result.plot(gains.add_subplot())
        plots.running_total(history.add_subplot(), result.ic[list({"equal": 0, rule: 0})])
        return {"gains": _png(gains), "history": _png(history)}


def _png(figure: Figure) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
