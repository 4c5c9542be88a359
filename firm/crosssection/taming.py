"""Pull wild values in, a date at a time. One bad tick would otherwise own the whole z-score.

A value is wild if it lies more than five robust sds from its date's median. The difficulty is the
signal that is quiet for most names and whose point is the few that stand out. It keeps its events:

- Deviations of exactly 0 are left out of the robust sd.
- If the rest crowd toward 0, as fading news does, the fence widens with the crowding.
- Values that stand apart together, date after date, are a flag and not a fault.
"""

import numpy as np

from firm._base.arrays import Array, ratio
from firm._base.blocks import in_blocks

WILD = 5 * 1.4826  # median deviations: 5 sds of a normal
FEW = 30  # names; with this many the sd is so rough that the fence is doubled
DUST = 1e-12  # what floating-point arithmetic leaves where a signal should be 0
CROWDED = 3  # the median deviation over the lower quartile, which is 2.1 for a normal
APART, TOGETHER, OFTEN = 2, 1.5, 0.004  # a flag's distance from the rest, its spread, its share


def winsorise(X: Array, habits: Array | None = None) -> tuple[Array, Array]:
    """``x = median + clip(x - median, -d, d)``, in place. Return how many moved, and the habits.

    ``d`` is the date's largest deviation that is not wild. No later date has a say in it. A
    signal's habits are four sums over the dates so far, as (signals, 4), from which taming can be
    resumed. They are returned as they stood before the last date, and after it.
    """
    median, d, share, size = in_blocks(_measure, X)
    log_size = np.log(size, where=share > 0, out=np.zeros_like(size))
    news = np.dstack([np.ones_like(share), share, share > 0, log_size])
    sums = np.cumsum([np.zeros_like(news[0]) if habits is None else habits, *news], axis=0)
    dates, shares, clusters, log_sizes = np.moveaxis(sums[1:], 2, 0)
    usual_share = shares / (dates + 2)  # so that one odd day at the start is not a habit
    usual_size = np.exp(ratio(log_sizes, clusters))
    d = np.where(usual_share >= OFTEN, np.maximum(d, TOGETHER * usual_size), d)
    return in_blocks(_pull_in, X, median, d, size).sum(axis=0), sums[-2:].copy()


def _measure(X: Array) -> tuple[Array, Array, Array, Array]:
    """Return each median, its ``d``, and the share and size of any cluster of wild values."""
    x = X.transpose(0, 2, 1).copy()  # NumPy sorts fastest along contiguous rows with no NaN
    gaps = ~np.isfinite(x)
    np.copyto(x, np.inf, where=gaps)
    n = x.shape[2] - gaps.sum(axis=2)
    x.sort()
    median = np.nan_to_num(_at(x, (n - 1) // 2) / 2 + _at(x, n // 2) / 2, posinf=0)

    x -= median[:, :, None]
    deviation = np.abs(x, out=x)
    deviation.sort()
    np.minimum(deviation, 1e300, out=deviation)
    zeros = _count(deviation, DUST * np.minimum(_at(deviation, n - 1), 1)).clip(max=n - 1)
    quartile, middle = (_at(deviation, zeros + (n - zeros) // k) for k in (4, 2))
    crowding = np.maximum(ratio(middle, CROWDED * quartile), 1)
    fence = WILD * middle * crowding**2 * (1 + FEW / np.maximum(n, 1))
    tame = np.minimum(_count(deviation, fence), n)
    d = _at(deviation, tame - 1)

    nearest, furthest = _at(deviation, tame), _at(deviation, n - 1)
    is_cluster = (n - tame > 1) & (nearest > APART * d) & (furthest < TOGETHER * nearest)
    return median, d, np.where(is_cluster, ratio(n - tame, n), 0.0), furthest


def _pull_in(X: Array, median: Array, d: Array, furthest: Array) -> Array:
    t, k = np.nonzero(furthest > d)
    x, centre, limit = X[t, :, k], median[t, k, None], d[t, k, None]
    wild = (np.abs(x - centre) > limit) & np.isfinite(x)
    X[t, :, k] = np.where(wild, centre + np.copysign(limit, x - centre), x)
    moved = np.zeros(d.shape)
    moved[t, k] = wild.sum(axis=1)
    return moved


def _at(ordered: Array, place: np.ndarray) -> Array:
    place = place.clip(0, ordered.shape[2] - 1)
    return np.take_along_axis(ordered, place[:, :, None], axis=2)[:, :, 0]


def _count(ordered: Array, most: Array) -> np.ndarray:
    return (ordered <= most[:, :, None]).sum(axis=2, dtype=np.int32)
