"""Signs that a panel already holds the future. No walk-forward can repair these."""

import numpy as np

from firm._base.arrays import ratio
from firm.crosssection.ic import ICSums, ic_series
from firm.panel import Panel

TOO_GOOD = 0.6  # a mean IC that no forecast of returns reaches
TOO_ALIKE = 0.3  # returns that share half their span correlate at 0.5; separate ones near 0
BEYOND_CHANCE = 5  # standard errors; keeps tiny panels from raising false alarms
DATES_SAMPLED = 60


def suspected_leaks(panel: Panel) -> list[str]:
    """Describe each signal that looks like the target, and any overlap beyond the horizon."""
    moments = panel.moments
    mean_ic = ICSums.of(moments.ic).mean
    chance = ratio(1.0, np.sqrt((moments.n - 1) @ np.isfinite(moments.ic)), np.inf)
    found = [
        f"look-ahead: signal {panel.signals[k]!r} has a mean IC of {mean_ic[k]:.2f}, "
        "so it is probably the target itself, or built from it"
        for k in np.flatnonzero(
            np.abs(mean_ic) > np.maximum(TOO_GOOD, BEYOND_CHANCE * chance)
        ).tolist()
    ]

    h = panel.horizon
    dates = np.flatnonzero(moments.n[:-h] * moments.n[h:])
    dates = dates[:: len(dates) // DATES_SAMPLED + 1]
    if dates.size:
        alike = np.nan_to_num(ic_series(panel.y[dates], panel.y[dates + h])).mean()
        if alike > max(TOO_ALIKE, BEYOND_CHANCE / np.sqrt((moments.n[dates] - 1).sum())):
            found.append(
                f"possible look-ahead: targets {h} date(s) apart correlate at {alike:.2f}, as "
                f"overlapping returns do; if each spans more than {h} date(s), set the panel's "
                "horizon to that number, and if they are prices, set target_kind"
            )
    return found
