"""A speed trick: means and variances from plain sums, several times quicker than ``np.nanvar``."""

import numpy as np
from numpy.typing import NDArray

from firm._base.arrays import Array, ratio

ROUNDING = 8 * np.finfo(float).eps  # values this close, relative to their size, are one value


def zero_filled(X: Array) -> tuple[Array, Array, Array, Array]:
    """Return a copy of X with 0 in the gaps, 1 where present, and each signal's mean and variance.

    A variance from plain sums is quick, but is spoilt by a large offset or by extreme units. Only a
    date that has those is done again, after mapping its signals onto [0, 1].
    """
    seen = np.isfinite(X)
    Z = (X.view(np.int64) * seen).view(float)  # NaN x 0 is NaN, but its bits x 0 are those of 0
    present = seen.astype(float)
    count = np.ones(X.shape[-2]) @ present
    with np.errstate(all="ignore"):
        mean, variance = _mean_and_variance(Z, count)
        precise = (variance > 1e-3 * mean**2 + 1e-100) & (variance < 1e100)
    again = ((count > 0) & ~precise).any(axis=-1)
    if again.any():
        Z[again] = _on_unit_range(np.where(seen[again], X[again], np.nan))
        mean[again], variance[again] = _mean_and_variance(Z[again], count[again])
    return Z, present, mean, variance


def _mean_and_variance(Z: Array, count: Array) -> tuple[Array, Array]:
    each = 1 / np.maximum(count, 1)
    mean = np.ones(Z.shape[-2]) @ Z * each
    return mean, np.einsum("...nk,...nk->...k", Z, Z) * each - mean**2


def _on_unit_range(X: Array) -> Array:
    """A constant becomes exactly 0, and not rounding noise that would be scaled up to 1."""
    X = X / 2  # so that the range cannot overflow
    low = np.fmin.reduce(X, axis=-2, keepdims=True)
    high = np.fmax.reduce(X, axis=-2, keepdims=True)
    width = np.where(differ(low, high), high - low, 0.0)
    return np.fmax(ratio(X - low, width), 0.0)  # NaN becomes 0


def differ(low: Array, high: Array) -> NDArray[np.bool_]:
    """Tell where a range of values is wider than rounding."""
    return high - low > ROUNDING * np.maximum(np.abs(low), np.abs(high))
