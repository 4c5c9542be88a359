"""Count what a panel holds, and what is missing or left out."""

from typing import Any

import numpy as np

from firm._base.arrays import Array
from firm.moments import Moments


def summarise(X: Array, y: Array, moments: Moments) -> dict[str, Any]:
    T, N, K = X.shape
    seen, has_target = np.isfinite(X), np.isfinite(y)
    has_signal, used = seen.any(axis=2), moments.n > 0
    awaited = ~has_target.any(axis=1)
    return {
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
