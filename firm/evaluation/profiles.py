"""Where a rule's result comes from: which years, horizons, quantiles and bets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from firm import combine
from firm._base.arrays import Array, ratio, require_kind
from firm._base.blocks import in_blocks
from firm.crosssection.standardise import neutral_zscore
from firm.evaluation.comparison import Comparison
from firm.inference import mean_with_error
from firm.panel.exposures import Exposures, align_exposures
from firm.panel.timeline import timeline
from firm.trading import drawdown

DELAYS = [0, 1, 2, 3, 5, 10, 20, 40, 60]
QUANTILES = 5


@dataclass(frozen=True, eq=False)
class Profile:
    """Four tables about one rule, over the judged dates."""

    #: By year: the IC and, with costs, the net return and drawdown, beside those of equal weights
    years: pd.DataFrame
    #: The score's IC with the target of a later date, by that delay
    horizons: pd.DataFrame
    #: By fifth of the score: a year's return above the average name's or, without costs, the target
    quantiles: pd.DataFrame
    #: The book's size, its bet on each signal and exposure in sds, and its net position in groups
    exposures: pd.DataFrame


def profile(result: Comparison, rule: Any, exposures: Exposures | None = None) -> Profile:
    """Break one rule's result down. ``exposures`` are as for ``Panel.neutralised``."""
    require_kind(result, "result", Comparison, "make one with firm.compare(panel)")
    rule = result.label(rule)
    scores = result.composite(rule).to_numpy()
    y = result.panel.y[-len(scores) :]
    rows = {}
    for delay in [delay for delay in DELAYS if delay <= len(y) / 5]:
        ic = combine.ic_series(scores[: len(y) - delay], y[delay:], result.method)
        rows[delay] = mean_with_error(ic, result.panel.overlap)[:2]
    horizons = pd.DataFrame(list(rows.values()), pd.Index(rows, name="delay"), ["ic", "se"])
    if result.has_costs:
        terms = result._profit.terms
        quantiles = _quantiles(scores, terms.returns[-len(y) :] * terms.periods_per_year, 1)
    else:
        quantiles = _quantiles(scores, y, result.panel.overlap)
    return Profile(_years(result, rule), horizons, quantiles, _exposures(result, rule, exposures))


def _years(result: Comparison, rule: str) -> pd.DataFrame:
    """With no calendar, years count from the first judged date, or the dates are cut in five."""
    dates = (result.net_returns if result.has_costs else result.ic).index
    times, per_year = timeline(dates), result.settings.get("periods_per_year")
    if isinstance(times, pd.DatetimeIndex):
        year = pd.Index(times.year, name="year")
    else:
        counted = np.arange(len(dates)) // (per_year or len(dates) / 5) + 1
        year = pd.Index(counted.astype(int), name="year" if per_year else "part")
    both = list(dict.fromkeys([rule, "equal"]))
    tables = {"ic": result.ic.reindex(dates)[both].groupby(year).mean()}
    if result.has_costs:
        net = result.net_returns[both].groupby(year)
        worst = pd.DataFrame({key: drawdown(own).max() for key, own in net}).T
        tables = {"net return": net.sum(min_count=1), "drawdown": worst} | tables
    table = pd.concat(tables, axis=1)
    table.columns.names, table.index.name = [None, None], year.name
    table["dates", ""] = year.value_counts()
    return table


def _quantiles(scores: Array, y: Array, overlap: int) -> pd.DataFrame:
    """Equal scores share a quantile, so the order of the names decides nothing."""
    used = np.isfinite(scores + y)
    n = used.sum(axis=1, keepdims=True)
    count = int(np.clip(np.median(n), 2, QUANTILES))
    ranks = pd.DataFrame(np.where(used, scores, np.nan)).rank(axis=1).to_numpy()
    quantile = np.floor(count * ratio(ranks - 0.5, n))
    y = np.where(used, y, 0.0)
    above = y - ratio(y.sum(axis=1, keepdims=True), n)
    rows = [
        mean_with_error(ratio(np.vecdot(above, member), member.sum(axis=1), np.nan), overlap)[:2]
        for member in (quantile == q for q in range(count))
    ]
    return pd.DataFrame(rows, pd.RangeIndex(1, count + 1, name="quantile"), ["mean", "se"])


def _exposures(result: Comparison, rule: str, given: Exposures | None) -> pd.DataFrame:
    panel, book = result.panel, result.book(rule).to_numpy()
    series = {
        ("book", "net position"): book.sum(axis=1).round(12),
        ("book", "largest position"): np.abs(book).max(axis=1),
        ("book", "as spread as this many names"): ratio(1, np.vecdot(book, book)),
    }
    bets = in_blocks(_in_sds, book, panel.X[-len(book) :])
    series |= {("signal", str(signal)): bets[:, k] for k, signal in enumerate(panel.signals)}
    more = [] if given is None else align_exposures(given, panel.dates, panel.names)
    for label, values, kinds in [*panel._done.exposures, *more]:
        values = np.broadcast_to(values, (*panel.y.shape, values.shape[2]))[-len(book) :]
        if kinds:
            held = np.einsum("tn,tnk->tk", book, np.nan_to_num(values))
            series |= {(label, str(kind)): held[:, k] for k, kind in enumerate(kinds)}
        else:
            series["exposure", label] = _in_sds(book, values)[:, 0]
    frame = pd.DataFrame(series)
    summary = {"mean": frame.mean(), "lowest": frame.min(), "highest": frame.max()}
    table = pd.DataFrame(summary | {"latest": frame.iloc[-1]})
    if result.has_costs:
        market = pd.DataFrame(result._profit.terms.returns, panel.dates).mean(axis=1)
        net = result.net_returns[rule].dropna()
        beta = net.cov(market) / market[net.index].var() if len(net) > 2 else np.nan
        table.loc[("market", "beta to the average name"), "mean"] = beta
    return table


def _in_sds(book: Array, X: Array) -> Array:
    return np.einsum("tn,tnk->tk", book, neutral_zscore(X)[0])
