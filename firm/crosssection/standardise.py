"""Put signals on one scale, a date at a time."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from firm._base.arrays import (
    NAMES,
    ONE_DATE,
    ONE_SIGNAL,
    PANEL,
    Array,
    floats,
    ratio,
    require_names,
)
from firm._base.blocks import in_blocks
from firm._base.labels import like
from firm.crosssection.axes import as_panel
from firm.crosssection.sums import zero_filled


def zscore(X: ArrayLike, axis: int | None = None) -> Any:
    """``z = (x - mean) / sd``, across names on each date, with the sd divided by n.

    ``X`` is (dates, names, signals), (dates, names), or (names,) for one date. For one date's
    (names, signals), say that the names run down it with ``axis=0``. Missing and infinite values
    come back as NaN. A signal that is the same for every name scores 0.

    >>> zscore([1, 2, 3]).round(3)
    array([-1.225,  0.   ,  1.225])
    """
    x = floats(X, "X", PANEL, ONE_DATE if axis == 0 else ONE_SIGNAL, NAMES)
    panel = as_panel(x, X, axis)
    require_names(panel.shape[1], "X")
    z = in_blocks(zscore_with_gaps, panel)
    return like(X, z.reshape(x.shape))


def neutral_zscore(X: Array) -> tuple[Array, Array]:
    """Return the z-scores of (..., names, signals) with 0 in the gaps, and 1 where present."""
    Z, present, mean, variance = zero_filled(X)
    Z -= mean[..., None, :]
    Z *= np.sqrt(ratio(1.0, variance))[..., None, :]  # 1 / sd, or 0 for a constant
    Z *= present
    return Z, present


def zscore_with_gaps(X: Array) -> Array:
    """Return the z-scores of (..., names, signals) with NaN in the gaps."""
    Z, present = neutral_zscore(X)
    np.copyto(Z, np.nan, where=present == 0)
    return Z


def has_any(present: Array) -> NDArray[np.bool_]:
    """Tell which names have at least one signal."""
    return present @ np.ones(present.shape[-1]) > 0
