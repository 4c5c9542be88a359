"""Pull wild values in, a date at a time. One bad tick would otherwise own the whole z-score."""

import numpy as np

from firm._base.arrays import Array

WILD, FEW = 5, 30  # sds; names
NORMAL_SD = 1.4826  # in median absolute deviations
DUST = 1e-12  # what floating-point arithmetic leaves where a signal should be 0


def winsorise(X: Array) -> Array:
    """``x = median + clip(x - median, -d, d)``, in place. Return how many moved, (dates, signals).

    A value is wild if it lies more than ``5 (1 + 30 / names)`` robust sds from its date's median,
    and ``d`` is the largest deviation that is not. The robust sd comes from the median of the
    deviations that are not 0, so a flag or a mostly-zero signal keeps its events.
    """
    x = X.transpose(0, 2, 1).copy()  # NumPy sorts fastest along contiguous rows with no NaN
    gaps = ~np.isfinite(x)
    np.copyto(x, np.inf, where=gaps)
    n = x.shape[2] - gaps.sum(axis=2, keepdims=True)
    median = np.nan_to_num(_median(np.sort(x), 0, n), posinf=0)

    deviation = np.abs(x - median)
    ordered = np.sort(deviation)
    largest = np.take_along_axis(ordered, n - 1, axis=2)
    ties = np.sum(ordered <= DUST * np.minimum(largest, 1), axis=2, keepdims=True)
    sd = NORMAL_SD * _median(ordered, np.minimum(ties, n - 1), n)
    fence = WILD * sd * (1 + FEW / np.maximum(n, 1))  # wider where few names make the sd rough
    tame = np.sum(ordered <= fence, axis=2, keepdims=True)
    d = np.take_along_axis(ordered, tame - 1, axis=2)

    wild = (deviation > d) & ~gaps
    t, k, i = np.nonzero(wild)
    X[t, i, k] = np.clip(X[t, i, k], (median - d)[t, k, 0], (median + d)[t, k, 0])
    return wild.sum(axis=2).astype(float)


def _median(ordered: Array, start: np.ndarray | int, stop: np.ndarray) -> Array:
    """Return the median of each sorted row, from ``start`` up to ``stop``."""
    below = np.take_along_axis(ordered, (start + stop - 1) // 2, axis=2)
    above = np.take_along_axis(ordered, (start + stop) // 2, axis=2)
    return below / 2 + above / 2
