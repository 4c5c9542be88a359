"""Walk a scikit-learn regressor forward. It needs every row, where a rule needs only moments."""

from typing import Any

import numpy as np
import pandas as pd

from firm import combine
from firm._base.arrays import Array, CannotFit, Positions, ratio
from firm._base.waiting import with_bar
from firm.crosssection.standardise import has_any, neutral_zscore, zscore_with_gaps
from firm.evaluation.walks import Walk
from firm.rules.history import History
from firm.rules.past import Past


def walk_regressor(label: str, regressor: Any, history: History, dates: range) -> Walk:
    """Refit a regressor on the standardised rows as time goes by."""
    panel = history.panel
    _, N, K = panel.X.shape
    forecasts = np.full((len(dates), N), np.nan)
    weights = np.full((len(dates), K), np.nan)
    failure = ""
    refits = range(0, len(dates), history.hold)
    for first in with_bar(refits, len(refits), f"Fitting {label}"):
        try:
            model = _fitted(regressor, history.at(dates[first]))
        except CannotFit as error:
            failure = failure or str(error)
            continue
        except Exception as error:
            error.add_note(f"while fitting the rule {label!r}")
            raise
        for row in range(first, min(first + history.hold, len(dates))):
            Z, present = neutral_zscore(panel.X[dates[row]])
            covered = has_any(present)
            if covered.any():
                rows = _as_features(Z[covered], model, panel.signals)
                forecasts[row, covered] = np.ravel(model.predict(rows))
            if np.shape(getattr(model, "coef_", ())) == (K,):
                weights[row] = model.coef_

    # As for a blend, a forecast that is the same for every name earns 0.
    ic = np.nan_to_num(combine.ic_series(forecasts, panel.y[dates.start :]))
    ic[(panel.moments.n[dates.start :] == 0) | np.isnan(forecasts).all(axis=1)] = np.nan
    linear = np.isfinite(weights).any()
    return Walk(regressor, ic, weights if linear else None, forecasts=forecasts, failure=failure)


def _fitted(regressor: Any, past: Past) -> Any:
    from sklearn.base import clone

    Z, y, dates = _training_rows(past)
    if not len(y):
        raise CannotFit("the window holds no target to fit on")
    model = clone(regressor)
    if not _is_stack(model):
        return model.fit(Z, y)
    model.set_params(horizon=max(model.horizon, past.horizon))  # so that its folds are purged too
    return model.fit(_as_features(Z, model, past.signals), y, dates=dates)


def _is_stack(model: Any) -> bool:
    from firm.ensemble import StackedRegressor

    return isinstance(model, StackedRegressor)


def _as_features(Z: Array, model: Any, signals: pd.Index) -> Any:
    """A stack's bases pick their columns by label."""
    return pd.DataFrame(Z, columns=signals) if _is_stack(model) else Z


def _training_rows(past: Past) -> tuple[Array, Array, Positions]:
    """Return the rows that the pooled regression is fitted on, and the date of each."""
    Z, present = neutral_zscore(past.X)
    y = np.where(has_any(present), past.y, np.nan)
    y = zscore_with_gaps(y[:, :, None])[:, :, 0]
    used = np.isfinite(y) & np.isfinite(past.ic).any(axis=1, keepdims=True)
    # Where some names have no target, the signals of the rest no longer average 0.
    Z -= ratio(used[:, None] @ Z, used.sum(axis=1)[:, None, None])
    return Z[used], y[used], used.nonzero()[0]
