"""Walk through time: fit each rule on what was known, and judge it on what came next."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from firm import combine
from firm._base.arrays import whole_number
from firm._base.threads import one_blas_thread
from firm.crosssection.ic import require_method
from firm.evaluation.comparison import Comparison
from firm.evaluation.leaks import require_no_overlap, suspected_leaks
from firm.evaluation.pacing import paced
from firm.evaluation.regressors import walk_regressor
from firm.evaluation.tables import ByIC, by_profit
from firm.evaluation.terms import read_terms
from firm.evaluation.walks import Walk, history_of, scores_of, walk_rules
from firm.panel.panel import Panel, require_panel
from firm.rules import DEFAULT, Net, equal
from firm.rules.lookup import as_rule, is_regressor, label_for
from firm.trading import Costs
from firm.trading.following import require_cap


def compare(
    panel: Panel,
    rules: Iterable[Any] | Mapping[str, Any] | None = None,
    min_history: int = 12,
    window: int | None = None,
    *,
    refit_every: int = 1,
    method: str = "pearson",
    check_overlap: bool = True,
    costs: Costs | None = None,
    capital: float | None = None,
    periods_per_year: float | None = None,
    returns: Any = None,
    rate: float | None = None,
    cap: float | None = None,
) -> Comparison:
    """Judge blending rules out of sample, always beside equal weights.

    ``rules`` lists rules, or maps your own labels to them. A rule is a configured object like
    ``rules.Ridge(alpha=1)``, a function from a ``Past`` to weights, a scikit-learn regressor, or a
    name from ``equal ic max_icir ols shrunk ridge lasso nnls stack symmetric sequential ewic
    hierarchical bayes regime adaptive net``. By default they are all those but the slow ``regime``,
    and ``net``, which runs only with costs.

    Judging starts once ``min_history`` dates have known targets. Each fit uses all the dates whose
    targets are known by then, or the latest ``window`` of them, and is kept for ``refit_every``
    dates. A rule that cannot be fitted on some dates is judged on the rest, and its row says why.
    With ``method="rank"``, rules are fitted to the target's ranks and judged by their rank IC.

    Targets that overlap for longer than the panel's horizon are refused. Turn ``check_overlap`` off
    only for a target that persists by nature, such as volatility.

    With ``costs``, each rule trades a long-short book whose absolute positions sum to ``capital``,
    and is judged by its net Sharpe ratio. Every rule, equal weights too, chooses from the past how
    fast to trade, unless you fix one ``rate`` for all; 1 is full speed. No position is more than
    the share ``cap`` of the book. ``periods_per_year`` is read from the dates, if they have a
    calendar. ``returns``, dates x names, is what a name pays from each date's trade to the next.
    It is needed unless the target is that very return, or was built from prices or returns.

    >>> import firm
    >>> result = firm.compare(firm.synthmkt.stable(seed=0).panel, rules=["ic"], min_history=59)
    >>> result.table.index.tolist(), result.ic.shape
    (['equal', 'ic'], (60, 2))
    """
    require_panel(panel)
    labelled = _labelled(rules, with_costs=costs is not None)
    if window is not None:
        whole_number(window, "window", least=1)
    require_method(method)
    whole_number(refit_every, "refit_every", least=1)
    whole_number(min_history, "min_history", least=1)
    dates = range(_first_date(panel, min_history), len(panel.dates))
    settings: dict[str, Any] = {"min_history": min_history, "window": window}
    settings |= {"refit_every": refit_every, "method": method, "check_overlap": check_overlap}
    require_cap(cap, len(panel.names))
    terms = read_terms(panel, costs, capital, periods_per_year, returns, rate, check_overlap)
    given: dict[str, Any] = {"costs": costs, "capital": capital, "rate": rate, "cap": cap}
    if terms is not None:
        given["periods_per_year"] = terms.periods_per_year
        given["returns"] = None if returns is None else terms.returns
    settings |= {name: value for name, value in given.items() if value is not None}

    if check_overlap:
        require_no_overlap(panel)
    leaks = suspected_leaks(panel)
    for leak in leaks:
        warnings.warn(leak, stacklevel=2)

    history = history_of(panel, window, refit_every, method)
    models = {label: rule for label, rule in labelled.items() if is_regressor(rule)}
    nets = {label: rule for label, rule in labelled.items() if isinstance(rule, Net) and terms}
    blends = {label: rule for label, rule in labelled.items() if label not in models | nets}
    with one_blas_thread():
        found = walk_rules(blends, history, dates)
        for label, model in models.items():
            found[label] = walk_regressor(label, model, history, dates)
        if terms is not None:
            found = paced(found, nets, history, dates.start, terms, rate, cap)
        walks = {label: found[label] for label in labelled}
        if method == "rank":
            walks = _judged_by_rank(walks, panel, dates.start)
        judge = ByIC(walks, panel.overlap) if terms is None else by_profit(walks, panel, terms, cap)
    return Comparison(panel, dates.start, settings, walks, leaks, judge)


def _judged_by_rank(walks: dict[str, Walk], panel: Panel, first: int) -> dict[str, Walk]:
    scores = scores_of([*walks.values()], panel.X[first:])
    ic = np.nan_to_num(combine.ic_matrix(scores, panel.y[first:], "rank"))  # a flat score earns 0
    return {
        label: replace(walk, ic=np.where(np.isnan(walk.ic), np.nan, ic[:, k]))
        for k, (label, walk) in enumerate(walks.items())
    }


def _labelled(rules: Any, with_costs: bool) -> dict[str, Any]:
    """Return the rules by label, equal weights first."""
    if rules is None:
        rules = [*DEFAULT, "net"] if with_costs else DEFAULT
    elif isinstance(rules, str) or is_regressor(rules) or not isinstance(rules, Iterable):
        rules = [rules]
    labelled: dict[str, Any] = {"equal": equal}
    if isinstance(rules, Mapping):
        labelled |= {label: as_rule(rule, regressors=True) for label, rule in rules.items()}
        if labelled["equal"] is not equal:
            raise ValueError("the label 'equal' is kept for equal weights; choose another")
        return labelled
    for given in rules:
        rule = as_rule(given, regressors=True)
        label, number = label_for(given), 1
        while labelled.get(label, rule) is not rule:  # another rule has taken it
            number += 1
            label = f"{label_for(given)} {number}"
        labelled[label] = rule
    return labelled


def _first_date(panel: Panel, min_history: int) -> int:
    usable = np.flatnonzero(panel.moments.n)
    if len(usable) < min_history or panel._first_to_know(usable[min_history - 1]) > usable[-1]:
        raise ValueError(
            f"no date is left to judge: {len(usable)} of {len(panel.dates)} dates have a target "
            f"and a signal that vary across 3 or more names, and min_history={min_history} with "
            f"horizon={panel.horizon} needs at least {min_history + panel.horizon}"
        )
    return panel._first_to_know(usable[min_history - 1])
