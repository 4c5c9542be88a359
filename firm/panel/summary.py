"""What has been done to a panel, and a count of what it holds."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firm._base.arrays import Array
from firm.panel.codes import Missing

if TYPE_CHECKING:
    from firm.panel.exposures import Exposure
    from firm.panel.panel import Panel


@dataclass(frozen=True)
class Preparation:
    """What has been done to a panel's signals."""

    tamed: dict[Hashable, int] | None = None  # values pulled in, by signal
    habits: dict[Hashable, Array] = field(default_factory=dict)  # what taming has learnt of each
    missing: Missing = None
    universe: Hashable | None = None  # the column that held it
    exposures: tuple["Exposure", ...] = ()
    pace: float = 1.0  # how many of the periods that the caller's horizon counted make one date
    feeds: dict[Hashable, Array] = field(default_factory=dict)  # signals before neutralising
    wiped_out: dict[Hashable, int] = field(default_factory=dict)  # dates, by signal


def summarise(panel: "Panel", universe: Array | None, done: Preparation) -> pd.Series:
    X, y, moments = panel.X, panel.y, panel.moments
    T, N, K = X.shape
    seen, has_target = np.isfinite(X), np.isfinite(y)
    has_signal, used = seen.any(axis=2), moments.n > 0
    awaited = ~has_target.any(axis=1)
    counts = {
        "dates": T,
        "names": N,
        "signals": K,
        "dates with no target": awaited.sum(),
        "dates left out: too few names, or nothing varies": (~used & ~awaited).sum(),
        "name-dates used": moments.n.sum(),
        "name-dates with a signal but no target": (has_signal & ~has_target).sum(),
        "name-dates with a target but no signal": (has_target & ~has_signal).sum(),
        "missing signal values, counted as neutral": K * has_signal.sum() - seen.sum(),
        "infinite values, counted as missing": np.isinf(X).sum() + np.isinf(y).sum(),
        "signal-dates with no IC: absent or constant": np.isnan(moments.ic[used]).sum(),
    }
    if universe is not None:
        counts["name-dates outside the universe"] = np.sum(universe == 0)
    if panel.tamed is not None:
        counts["wild signal values, pulled in"] = panel.tamed
    for signal in panel.signals:
        if done.wiped_out.get(signal):
            counts[f"dates on which neutralising left nothing of {signal}"] = done.wiped_out[signal]
    return pd.Series(counts, name="count").astype(int)
