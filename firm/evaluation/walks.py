"""Step rules through the dates, and keep what they did."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firm._base.arrays import Array, CannotFit
from firm._base.blocks import in_blocks
from firm.combine.blending import weigh
from firm.rules import Penalised, Rule
from firm.rules.history import History
from firm.rules.past import Past


@dataclass(frozen=True, eq=False)
class Walk:
    """What one rule did on each date, from the first with enough history."""

    rule: Any
    ic: Array
    weights: Array | None
    penalties: Array | None = None
    forecasts: Array | None = None  # a regressor's own; a blend's follow from its weights
    failure: str = ""


def scores_of(walks: Sequence[Walk], X: Array) -> Array:
    """Return the scores for the latest dates' signals ``X``, as (dates, names, walks)."""
    T, _, K = X.shape
    W = np.dstack([np.zeros((T, K)) if w.weights is None else w.weights[-T:] for w in walks])
    scores = in_blocks(weigh, X, W)
    for k, walk in enumerate(walks):
        if walk.forecasts is not None:
            scores[:, :, k] = walk.forecasts[-T:]
    return scores


def walk_rules(rules: dict[str, Rule], history: History, dates: range) -> dict[str, Walk]:
    """Fit all the rules on each date in turn, so that they share the sums over its past."""
    K = history.panel.X.shape[2]
    weights = {label: np.full((len(dates), K), np.nan) for label in rules}
    penalties = {label: np.full(len(dates), np.nan) for label in rules}
    failures: dict[str, str] = {}
    for row in range(0, len(dates), history.hold):
        past = history.at(dates[row])
        held = slice(row, row + history.hold)
        for label, rule in rules.items():
            try:
                penalties[label][held], weights[label][held] = _fit(rule, past)
            except CannotFit as error:
                failures.setdefault(label, str(error))
            except Exception as error:
                error.add_note(f"while fitting the rule {label!r}")
                raise
    judge = history.panel.moments[dates.start :].blend_ic
    return {
        label: Walk(rules[label], judge(w), w, penalties[label], failure=failures.get(label, ""))
        for label, w in weights.items()
    }


def _fit(rule: Rule, past: Past) -> tuple[float, Array]:
    """Return a rule's penalty, if it has one, and its weights."""
    if not isinstance(rule, Penalised):
        return np.nan, past.ask(rule)
    penalty, w = rule.choose(past)
    has_its_own_call = type(rule).__call__ is not Penalised.__call__
    return penalty, past.ask(rule) if has_its_own_call else w
