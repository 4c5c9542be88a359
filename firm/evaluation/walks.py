"""Step rules through the dates, and keep what they did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from firm._base.arrays import Array, CannotFit
from firm._base.blocks import in_blocks
from firm._base.waiting import with_bar
from firm.combine.blending import weigh
from firm.panel import Panel
from firm.rules import Penalised, Rule
from firm.rules.history import History
from firm.rules.past import Past
from firm.rules.pasts import Known, takes_many

DATED = {"ic", "weights", "penalties", "forecasts", "rates"}


@dataclass(frozen=True, eq=False)
class Walk:
    """What one rule did on each date, from the first with enough history."""

    rule: Any
    ic: Array
    weights: Array | None
    penalties: Array | None = None
    forecasts: Array | None = None  # a regressor's own; a blend's follow from its weights
    failure: str = ""
    rates: Array | None = None  # with costs, the share of the way to its aim that the book moves
    next_rate: float = 1.0  # on the date after the panel's last
    next_weights: Array | None = None  # the same, where the rule alone cannot give them

    @property
    def speed(self) -> Array:
        """Each date's rate. Without costs it is 1."""
        return np.ones(len(self.ic)) if self.rates is None else self.rates

    @property
    def answered(self) -> np.ndarray:
        """On which dates could the rule be fitted?"""
        answers: Any = self.weights if self.forecasts is None else self.forecasts
        return np.isfinite(answers).any(axis=1)

    def __getitem__(self, dates: slice) -> "Walk":
        arrays = {key: array for key, array in vars(self).items() if key in DATED}
        return replace(self, **{key: a[dates] for key, a in arrays.items() if a is not None})


def history_of(panel: Panel, window: int | None, refit_every: int, method: str) -> History:
    """Return the history that rules are fitted to."""
    fitted_to = panel.replace(y=ranked_target(panel), missing=[]) if method == "rank" else panel
    return History(fitted_to, window, refit_every)


def ranked_target(panel: Panel) -> Array:
    """Return the target's ranks on each date, among the names that have a signal."""
    used = np.isfinite(panel.y) & np.isfinite(panel.X).any(axis=2)
    return pd.DataFrame(np.where(used, panel.y, np.nan)).rank(axis=1, pct=True).to_numpy()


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
    """Fit the rules, and judge their weights."""
    weights, penalties, failures = fit_rules(rules, history, dates)
    judge = history.panel.moments[dates.start :].blend_ic
    return {
        label: Walk(rules[label], judge(w), w, penalties[label], failure=failures.get(label, ""))
        for label, w in weights.items()
    }


def fit_rules(
    rules: dict[str, Rule], history: History, dates: range
) -> tuple[dict[str, Array], dict[str, Array], dict[str, str]]:
    """Fit all the rules on each block of dates in turn, so that they share its sums."""
    K, refits = history.panel.X.shape[2], dates[:: history.hold]
    weights = {label: np.full((len(refits), K), np.nan) for label in rules}
    penalties = {label: np.full(len(refits), np.nan) for label in rules}
    failures: dict[str, str] = {}

    def fits(label: str, past: Known) -> bool:
        rows = (past._today - dates.start) // history.hold
        try:
            penalties[label][rows], weights[label][rows] = _fit(rules[label], past)
        except CannotFit as error:
            if isinstance(past, Past):
                failures.setdefault(label, str(error))
            return False
        except Exception as error:
            error.add_note(f"while fitting the rule {label!r}")
            raise
        return True

    count = sum(1 for _ in history.blocks(refits))  # a list would keep every block's sums
    for pasts in with_bar(history.blocks(refits), count, "Fitting the rules"):
        # A rule that cannot be fitted on some date of a block is tried on each.
        singly = [k for k, rule in rules.items() if not (takes_many(rule) and fits(k, pasts))]
        for past in pasts if singly else []:
            for label in singly:
                fits(label, past)

    held = np.arange(len(dates)) // history.hold
    weights, penalties = ({k: v[held] for k, v in d.items()} for d in (weights, penalties))
    return weights, penalties, failures


def _fit(rule: Rule, past: Known) -> tuple[Any, Array]:
    """Return a rule's penalty, if it has one, and its weights."""
    if not isinstance(rule, Penalised):
        return np.nan, past.ask(rule)
    penalty, w = rule.choose(past)
    has_its_own_call = type(rule).__call__ is not Penalised.__call__
    return penalty, past.ask(rule) if has_its_own_call else w
