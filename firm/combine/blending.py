"""From signals and weights to a composite."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import (
    IC_HISTORY,
    ONE_DATE,
    PANEL,
    SIGNALS,
    Array,
    finite,
    floats,
    require_names,
)
from firm._base.blocks import in_blocks
from firm._base.labels import along, on_last_axis
from firm.crosssection.standardise import has_any, neutral_zscore


def blend(X: ArrayLike, w: ArrayLike) -> Any:
    """``F = Z w``: the composite, as (dates, names), where ``Z`` is ``X`` standardised.

    ``w`` is (signals,), or (dates, signals) for weights that change. A missing signal counts as
    neutral (z = 0), so only a name with no signal at all gets NaN. One date, given as
    (names, signals), returns (names,).

    >>> blend([[1, 30], [2, 10], [3, 20]], [0.75, 0.25]).round(3)
    array([-0.612, -0.306,  0.919])
    """
    w = on_last_axis(w, X, "w")
    x = floats(X, "X", PANEL, ONE_DATE)
    w = finite(w, "w", SIGNALS, IC_HISTORY)
    panel = x.reshape(-1, *x.shape[-2:])
    T, N, K = panel.shape
    require_names(N, "X")
    if w.shape not in [(K,), (T, K)]:
        raise ValueError(f"w has shape {w.shape}, but X has {K} signals on {T} dates")
    W = np.broadcast_to(w, (T, K))[:, :, None]
    F = in_blocks(weigh, panel, W)
    return along(X, 0, F.reshape(x.shape[:-1]))


def weigh(X: Array, W: Array) -> Array:
    """Return (dates, names, blends) for the weights ``W``, (dates, signals, blends)."""
    Z, present = neutral_zscore(X)
    F = Z @ W
    F[~has_any(present)] = np.nan
    return F
