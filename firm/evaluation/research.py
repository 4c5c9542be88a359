"""What a researcher asks of a set of signals: how alike are they, and is this one worth adding?"""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from firm import combine
from firm._base.arrays import Array, CannotFit, Positions, ratio
from firm._base.blocks import BLOCK_SIZE
from firm.crosssection.standardise import neutral_zscore
from firm.evaluation.comparison import Comparison
from firm.evaluation.tables import sharpe_lead
from firm.evaluation.walkforward import compare
from firm.evaluation.walks import ranked_target
from firm.inference import mean_with_error
from firm.panel.panel import Panel, require_panel
from firm.rules.lookup import as_rule, by_label
from firm.trading.performance import sharpe_terms


def redundancy(panel: Panel) -> pd.DataFrame:
    """Describe each signal over the whole panel. This is in sample, so choose nothing from it.

    ``coverage`` is the share of name-dates that have the signal, among those with any. ``closest``
    is the signal most like it, with their ``correlation`` where both are present. ``explained`` is
    the share of its variance that all the others together account for, by those correlations.
    """
    C = _correlations(panel)
    live = np.diag(C) > 0
    closest = np.argmax(np.abs(C) - 2 * np.eye(len(C)), axis=1)  # never itself
    ics = combine.ic_matrix(panel.X, panel.y)
    ic = [mean_with_error(series, panel.overlap) for series in ics.T]
    seen = np.isfinite(panel.X)
    # R**2 = 1 - 1 / diag(inv(C)). With gaps, some eigenvalues can fall a little below 0.
    values, vectors = np.linalg.eigh(C)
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
    """``gain = IC(with it) - IC(without it)``: what one signal adds to a rule's composite.

    Both composites walk forward, with the ``settings`` of ``compare``. They are judged on the names
    that the other signals cover, and on the ``dates`` when the candidate exists. The rows are the
    candidate's own IC, its correlation with the composite, its residual IC, the composite's IC
    without and with it, and the gain. With ``method="rank"``, the residual IC ranks only the
    target.

    With ``costs``, the gain is in the net Sharpe ratio. Further rows give that, the turnover, the
    drawdown and the break-even cost of each book. The last three cover all the judged dates.
    """
    require_panel(panel)
    if not isinstance(candidate, Hashable):
        raise ValueError(f"candidate must be the label of one signal, not {candidate!r}")
    rest = panel.without(candidate)
    covered = np.isfinite(rest.X).any(axis=2)
    shared: dict[str, Any] = {"y": np.where(covered, panel.y, np.nan), "missing": []}
    if settings.get("costs") is not None:  # a book must not hold the other names either
        shared = {"universe": covered}
    panel = panel.replace(**shared)
    rules = {"rule": by_label(as_rule(rule, regressors=True), panel.signals)}
    before = compare(rest.replace(**shared), rules, **settings)
    after = compare(panel, rules, **settings)

    x = panel.X[:, :, panel.signals.get_loc(candidate)]
    exists = np.isfinite(x + panel.y).any(axis=1)
    judged = np.flatnonzero(exists & panel.dates.isin(before.ic.index))
    if not judged.size:
        raise ValueError(f"{candidate!r} has no value on any of the dates that are judged")
    dates, x, y = panel.dates[judged], x[judged], panel.y[judged]
    composite = before.composite("rule").loc[dates].to_numpy()

    own = combine.ic_series(x, y, before.method)
    # Ranking a residual would break the candidate's ties by the composite, and borrow its IC.
    target = ranked_target(panel)[judged] if before.method == "rank" else y
    residual = combine.ic_series(combine.residualise_on(x, composite[:, :, None]), target)
    without, with_it = before.ic["rule"].reindex(dates), after.ic["rule"].reindex(dates)
    series: dict[str, Any] = {
        "own IC": own,
        "correlation with the composite": combine.ic_series(x, composite),
        # A date on which the composite explains all of the candidate is one when it adds nothing.
        "residual IC": np.where(np.isnan(own), np.nan, np.nan_to_num(residual)),
        "composite without it": without,
        "composite with it": with_it,
        "gain": (with_it - without).round(12),
    }
    rows = {label: _estimate(values, panel.overlap) for label, values in series.items()}
    if after.has_costs:
        rows["gain in IC"] = rows.pop("gain")
        rows |= _after_costs(before, after, dates)
    return pd.DataFrame.from_dict(rows, orient="index")


def _after_costs(before: Comparison, after: Comparison, dates: pd.Index) -> dict[str, Any]:
    per_year = after.settings["periods_per_year"]
    results = {"without it": before, "with it": after}
    net = {key: one.net_returns["rule"].reindex(dates).to_numpy() for key, one in results.items()}
    rows = {f"net Sharpe {key}": _estimate(sharpe_terms(r, per_year), 1) for key, r in net.items()}
    rows["gain"] = _estimate(sharpe_lead(net["with it"], net["without it"], per_year), 1)
    for label, column, unit in [
        ("turnover", "turnover", 1),
        ("drawdown", "drawdown", 1),
        ("break-even in bp", "break_even", 1e4),
    ]:
        for key, result in results.items():
            row = result.table.loc["rule"].to_dict()
            rows[f"{label} {key}"] = {"mean": unit * row[column], "dates": row["dates"]}
    return rows


def _estimate(series: Array, horizon: int) -> dict[str, float]:
    found = mean_with_error(series, horizon)
    dates = int(np.isfinite(series).sum())
    return {"mean": found.mean, "se": found.se, "p_value": found.p_value, "dates": dates}


def _correlations(panel: Panel) -> Array:
    """Correlate each pair of z-scores where both are present. One that never varies gets zeros."""
    require_panel(panel)
    T, N, K = panel.X.shape
    products, squares = np.zeros((2, K, K))
    for X in np.array_split(panel.X, min(T, T * N * K // BLOCK_SIZE + 1)):
        Z, present = neutral_zscore(X)
        present *= Z.any(axis=1, keepdims=True)  # a constant is as good as absent
        Z, present = Z.reshape(-1, K), present.reshape(-1, K)
        products += Z.T @ Z
        squares += (Z * Z).T @ present
    return ratio(products, np.sqrt(squares * squares.T))
