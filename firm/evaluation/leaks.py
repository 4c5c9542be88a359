"""Signs that a panel already holds the future. No walk-forward can repair these."""

import numpy as np

from firm._base.arrays import Array, ratio
from firm.crosssection.ic import ICSums, ic_series
from firm.panel import Panel

TOO_GOOD = 0.6  # a mean IC that no forecast of returns reaches
BEYOND_CHANCE = 4  # standard errors; keeps tiny panels from raising false alarms
UNMOVING = 0.95  # targets this alike from one date to the next are levels
DATES_SAMPLED, NAMES_SAMPLED, MOST_LAGS = 200, 300, 300


def suspected_leaks(panel: Panel) -> list[str]:
    """Describe each signal that looks like the target."""
    moments = panel.moments
    mean_ic = ICSums.of(moments.ic).mean
    chance = ratio(1.0, np.sqrt((moments.n - 1) @ np.isfinite(moments.ic)), np.inf)
    too_good = np.abs(mean_ic) > np.maximum(TOO_GOOD, BEYOND_CHANCE * chance)
    return [
        f"look-ahead: signal {panel.signals[k]!r} has a mean IC of {mean_ic[k]:.2f}, "
        "so it is probably the target itself, or built from it"
        for k in np.flatnonzero(too_good).tolist()
    ]


def require_no_overlap(panel: Panel) -> None:
    """Refuse targets that span more dates than the panel's horizon says.

    Returns over H dates that start l dates apart correlate at ``1 - l / H``: the correlation falls
    at a steady pace until H, and then stops. Momentum leaves some correlation at the horizon too,
    but not that pace. So the test is whether it still falls there, at half the pace or more.
    """
    h = panel.overlap
    y = panel.y[:, :: panel.y.shape[1] // NAMES_SAMPLED + 1]
    y = y[np.isfinite(y).any(axis=1)]  # a monthly target may sit among daily signals
    dates = _sampled(len(y) - h - 1)
    at_horizon, after = _alike(y, dates, h), _alike(y, dates, h + 1)
    both = np.isfinite(at_horizon + after)
    if both.sum() < 3:
        return
    alike, fall = at_horizon[both].mean(), (at_horizon - after)[both]
    pace = (1 - alike) / h
    chance = BEYOND_CHANCE * fall.std(ddof=1) / np.sqrt(len(fall))
    if alike < UNMOVING and not (alike > 0 and fall.mean() > max(pace / 2, chance)):
        return
    span = _span(y, h)
    fault = f"targets {h} date(s) apart correlate at {alike:.2f}"
    advice = "and stay alike. If they are prices, make the panel with target_kind='prices'"
    if span is not None:
        horizon = panel._horizon_for(span)
        advice = f"as returns that span {span} such dates do. Make the panel with horizon={horizon}"
    raise ValueError(
        f"{fault}, {advice}, or the rules would see the future. If the target is not a return, and "
        "persists by nature, pass check_overlap=False"
    )


def _sampled(count: int) -> np.ndarray:
    return np.arange(0, count, max(count // DATES_SAMPLED, 1))


def _alike(y: Array, dates: np.ndarray, lag: int) -> Array:
    return ic_series(y[dates], y[dates + lag]) if dates.size else np.empty(0)


def _span(y: Array, h: int) -> int | None:
    """Return the H for which ``max(1 - l / H, 0)``, on top of some floor, fits best."""
    lags = np.arange(1, min(max(len(y) // 2, h + 2), MOST_LAGS + h, len(y) - 1) + 1)
    found = [_alike(y, _sampled(len(y) - lag), lag) for lag in lags.tolist()]
    alike = np.array([ratio(np.nansum(each), np.isfinite(each).sum()) for each in found])
    spans = lags[h:]
    fallen = np.minimum(lags / spans[:, None], 1)  # a row for each span
    depth = np.minimum(fallen @ (1 - alike) / np.vecdot(fallen, fallen), 1.2)
    best = np.argmin(np.sum((1 - depth[:, None] * fallen - alike) ** 2, axis=1))
    return int(spans[best]) if depth[best] > 0.5 and best < len(spans) - 1 else None
