"""What a researcher asks of a set of signals: how alike are they, and is this one worth adding?"""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from firm import combine
from firm._base.arrays import Array, CannotFit, Positions, ratio
from firm._base.blocks import in_blocks
from firm.crosssection.standardise import neutral_zscore
from firm.evaluation.walkforward import compare
from firm.inference import mean_with_error
from firm.panel.panel import Panel, require_panel
from firm.rules.lookup import as_rule, by_label


def redundancy(panel: Panel) -> pd.DataFrame:
    """Describe each signal over the whole panel. This is in sample, so choose nothing from it.

    ``coverage`` is the share of name-dates that have the signal, among those with any. ``closest``
    is the signal most like it, with their ``correlation`` where both are present. ``explained`` is
    the share of its variance that all the others together account for, by those correlations.
    """
    C, seen = _correlations(panel), np.isfinite(panel.X)
    others = np.abs(C) - 2 * np.eye(len(C))
    closest, live = others.argmax(axis=1), np.diag(C) > 0
    ic = [mean_with_error(series, panel.horizon) for series in panel.moments.ic.T]
    values, vectors = np.linalg.eigh(C)  # with gaps, some can fall a little below 0
    explained = 1 - 1 / (vectors**2 @ (1 / (np.abs(values) + 1e-10)))
    table = pd.DataFrame(
        {
            "ic": [estimate.mean for estimate in ic],
            "se": [estimate.se for estimate in ic],
            "coverage": seen.sum(axis=(0, 1)) / seen.any(axis=2).sum(),
            "closest": panel.signals[closest],
            "correlation": C[np.arange(len(C)), closest],
            "explained": explained.clip(0, 1),
        },
        panel.signals,
    )
    paired = ["closest", "correlation", "explained"]
    table[paired] = table[paired].where(pd.Series(live & (live.sum() > 1), table.index), axis=0)
    return table


def ceiling(panel: Panel) -> pd.Series:
    """``rho / sqrt(c)``: what equal weights would earn on endlessly many signals like these.

    ``rho`` is the signals' mean IC and ``c`` their mean correlation, as in Proposition 14.2. Each
    signal counts where it is present, so these describe the signals with their gaps filled. Only
    the IC of equal weights is measured, gaps and all. The ceiling is NaN if the correlation is too
    low to set one.
    """
    C = _correlations(panel)
    if not panel.moments.n.any():
        raise CannotFit("no date has a target and a signal that vary across 3 or more names")
    live = np.flatnonzero(np.diag(C) > 0)
    K = len(live)
    rho = pd.DataFrame(panel.moments.ic).mean().mean()
    c = C[np.ix_(live, live)][np.triu_indices(K, 1)].mean() if K > 1 else 1.0
    found = {
        "mean IC": rho,
        "mean correlation": c,
        "independent signals": independent_signals(c, K),
        "IC of equal weights": np.nanmean(panel.moments.blend_ic(combine.equal(len(C)))),
        "ceiling": rho / np.sqrt(c) if c > rho**2 else np.nan,  # an IC cannot pass 1
    }
    return pd.Series(found, dtype=float)


def independent_signals(c: float, K: int | Positions) -> Array:
    """``1 / (c + (1 - c) / K)``: how many uncorrelated signals ``K`` correlated ones are worth."""
    return ratio(1, c + (1 - c) / K, np.nan)


def contribution(
    panel: Panel, candidate: Hashable, rule: Any = "equal", **settings: Any
) -> pd.DataFrame:
    """Measure what one of the panel's signals adds to a rule's composite of the others.

    Both composites walk forward, with the ``settings`` of ``compare``, and are judged on the names
    that the others cover. The rows are the candidate's own IC, its correlation with the composite,
    its residual IC, the composite's IC without and with it, and the gain between those two.
    With ``method="rank"``, the residual IC ranks only the target.
    """
    require_panel(panel)
    if not isinstance(candidate, Hashable):
        raise ValueError(f"candidate must be the label of one signal, not {candidate!r}")
    rest = panel.without(candidate)
    y = np.where(np.isfinite(rest.X).any(axis=2), panel.y, np.nan)
    label = "rule"
    rules = {label: by_label(as_rule(rule, regressors=True), panel.signals)}
    before = compare(rest.replace(y=y), rules, **settings)
    after = compare(panel.replace(y=y), rules, **settings)
    judged = panel.dates.get_indexer(before.ic.index)
    held = before.composite(label).loc[before.ic.index].to_numpy()
    new, y = panel.X[judged, :, panel.signals.get_loc(candidate)], y[judged]
    # A date on which the composite explains all of the candidate is one on which it adds nothing.
    own = combine.ic_series(new, y, before.method)
    # Ranking a residual would break the candidate's ties by the composite, and borrow its IC.
    target = pd.DataFrame(y).rank(axis=1).to_numpy() if before.method == "rank" else y
    residual = combine.ic_series(combine.residualise_on(new, held[:, :, None]), target)
    series: dict[str, Any] = {
        "own IC": own,
        "correlation with the composite": combine.ic_series(new, held),
        "residual IC": np.where(np.isnan(own), np.nan, np.nan_to_num(residual)),
        "composite without it": before.ic[label],
        "composite with it": after.ic[label].reindex(before.ic.index),
    }
    series["gain"] = (series["composite with it"] - series["composite without it"]).round(12)
    found = {k: mean_with_error(values, panel.horizon) for k, values in series.items()}
    rows = {k: {"mean": e.mean, "se": e.se, "p_value": e.p_value} for k, e in found.items()}
    return pd.DataFrame(rows).T


def _correlations(panel: Panel) -> Array:
    """Correlate each pair of z-scores where both are present. One that never varies gets zeros."""

    def sums(X: Array) -> tuple[Array, Array]:
        Z, present = neutral_zscore(X)
        return Z.mT @ Z, (Z * Z).mT @ np.where(Z.any(axis=1, keepdims=True), present, 0.0)

    require_panel(panel)
    products, squares = (part.sum(axis=0) for part in in_blocks(sums, panel.X))
    return ratio(products, np.sqrt(squares * squares.T))
