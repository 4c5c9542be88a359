"""Let every rule choose how fast to trade, from the record of books kept on paper.

Equal weights choose as the others do, so no rule can win by smoothing alone. Until a rule is first
judged, its paper books hold equal weights. The rule ``net`` chooses its weights from its books too.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from firm._base.arrays import Array, ratio
from firm._base.blocks import in_blocks
from firm.combine import blend, equal
from firm.combine.weights import unit_variance, unit_weights
from firm.crosssection.standardise import neutral_zscore
from firm.evaluation.ledgers import averages, keep_ledger
from firm.evaluation.terms import Terms
from firm.evaluation.walks import Walk, fit_rules
from firm.rules.costed import RATES, Net, chances, lasting_share
from firm.rules.history import History
from firm.rules.lookup import as_rule


def paced(
    walks: dict[str, Walk],
    nets: dict[str, Net],
    history: History,
    first: int,
    terms: Terms,
    rate: float | None,
    cap: float | None,
) -> dict[str, Walk]:
    """Return the walks with their rates, and a walk for each of the ``nets``."""
    X = history.panel.X
    T = len(X)
    rates = np.array(RATES if rate is None else [rate], dtype=float)
    aimed = {label: _aimed(net, rates, walks, history, first) for label, net in nets.items()}

    # A rule's paper books share one set of scores. Each of net's has its own.
    trials = [_from_the_start(walk, X) for walk in walks.values() if len(rates) > 1]
    owners = np.repeat(np.arange(len(trials)), len(rates)).tolist()
    for W in aimed.values():
        owners += range(len(trials), len(trials) + W.shape[1])
        trials += [Walk(None, np.zeros(T), w) for w in W[:T].swapaxes(0, 1)]
    record = np.empty((T, 0))
    if trials:
        books = averages(
            trials, X, np.tile(rates, (T, len(owners) // len(rates))), np.array(owners)
        )
        record = keep_ledger(books, terms.known, terms, cap).net
    known = np.maximum(np.arange(first, T + 1) - terms.waits[first:] + 1, 0)  # rows, on each date

    found = {}
    for label, walk in walks.items():
        chosen = np.full(len(known), rates[0])
        if len(rates) > 1:
            own, record = np.hsplit(record, [len(rates)])
            chosen = chances(own)[known] @ rates
        found[label] = replace(walk, rates=chosen[:-1], next_rate=chosen[-1])
    for label, W in aimed.items():
        own, record = np.hsplit(record, [W.shape[1]])
        p = chances(own)[known]
        chosen = p @ np.resize(rates, W.shape[1])
        blocks = history.blocks(range(first, T + 1))
        scaled = np.vstack([unit_variance(W[block._today], block.pooled[0]) for block in blocks])
        w = unit_weights(np.einsum("tc,tck->tk", p, scaled))
        ic = history.panel.moments[first:].blend_ic(w[:-1])
        found[label] = Walk(
            nets[label], ic, w[:-1], rates=chosen[:-1], next_rate=chosen[-1], next_weights=w[-1]
        )
    return found


def persistence(X: Array) -> Array:
    """Return each signal's mean correlation with its last value, before each date and one more."""

    def alike(today: Array, yesterday: Array) -> tuple[Array, Array]:
        (a, _), (b, _) = neutral_zscore(today), neutral_zscore(yesterday)
        products = [np.einsum("tnk,tnk->tk", u, v) for u, v in [(a, b), (a, a)]]
        return products[0], products[1]

    has_signals = np.isfinite(X).any(axis=(1, 2))
    seen = X if has_signals.all() else X[has_signals]
    together, alone = in_blocks(alike, seen[1:], seen[:-1])
    keep = ratio(together.cumsum(axis=0), alone.cumsum(axis=0)).clip(0, 1)
    return np.vstack([np.zeros((2, X.shape[2])), keep])[np.append(0, has_signals.cumsum())]


def _aimed(net: Net, rates: Array, walks: dict[str, Walk], history: History, first: int) -> Array:
    """Return each base's weights at each rate, as (dates and one more, candidates, signals)."""
    panel = history.panel
    T, _, K = panel.X.shape
    earliest = panel._first_to_know(np.flatnonzero(panel.moments.n)[0])
    bases = np.full((T + 1, len(net.bases), K), np.nan)
    for b, base in enumerate(net.bases):
        done = next((walk.weights for walk in walks.values() if walk.rule == base), None)
        resume = first if done is None else history.last_refit(T, first)
        if done is not None:
            bases[first:T, b] = done
        for dates in [range(earliest, first), range(resume, T + 1)]:
            weights, _, _ = fit_rules({"net": as_rule(base)}, history, dates)
            bases[dates.start : dates.stop, b] = weights["net"]
    bases = np.where(np.isnan(bases), 1 / K, bases)
    share = lasting_share(rates[:, None], persistence(panel.X)[:, None])
    return unit_weights(bases[:, :, None] * share[:, None]).reshape(T + 1, -1, K)


def _from_the_start(walk: Walk, X: Array) -> Walk:
    """Put equal weights wherever a rule gave no answer."""
    T, _, K = X.shape
    if walk.forecasts is None:
        early = np.full((T, K), 1 / K)
        return Walk(walk.rule, np.zeros(T), _ending_with(early, walk.weights, walk.answered))
    forecasts = _ending_with(blend(X, equal(K)), walk.forecasts, walk.answered)
    return Walk(walk.rule, np.zeros(T), None, forecasts=forecasts)


def _ending_with(whole: Array, answers: Any, answered: np.ndarray) -> Array:
    whole[-len(answers) :][answered] = answers[answered]
    return whole
