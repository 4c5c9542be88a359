"""Test several means at once, allowing for how alike their series are."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, special

from firm._base.arrays import Array, floats, ratio
from firm._base.labels import along
from firm._base.threads import one_blas_thread
from firm.inference.means import mean_with_error

ROTATIONS = 20_000  # an adjusted p-value near 0.05 is then good to about 0.001


def max_t(series: ArrayLike, horizon: int = 1) -> Any:
    """Return each column's p-value for a mean of 0, allowing for all the columns tried.

    ``series`` is (dates, columns). This is the step-down max-t test of Westfall and Young, and of
    Romano and Wolf. The most significant column gets the chance that luck would make some column
    look as good. It is then set aside, and the next is judged among the rest.

    Luck is simulated by rotation. If a true mean is 0, the measured one is just one more of the
    slow waves of ``mean_with_error``, so any random mix of them all could have been the mean. Using
    the same mix for every column keeps the columns as alike as they are. The more alike they are,
    the less is added, and no result is above Holm's. A column with too few dates to test gives NaN.
    """
    x = floats(series, "series", "(dates, columns)")
    estimates = [mean_with_error(column, horizon) for column in x.T]
    p = np.array([estimate.p_value for estimate in estimates])
    order = np.argsort(p, kind="stable")[: np.isfinite(p).sum()]

    adjusted = p.copy()
    if len(order) > 1:
        dofs = [estimates[k].dof for k in order]
        with one_blas_thread():
            tests = _tests_counted(x[:, order], dofs, p[order])
        adjusted[order] = np.maximum.accumulate(p[order] * tests).clip(max=1)
    return along(series, 1, adjusted)


def _tests_counted(x: Array, dofs: list[int], p: Array) -> Array:
    """Return how many separate tests each column and those after it are worth, at its p-value.

    That is how often luck takes any of them so far, over how often it takes one. Both come from the
    same rotations, so most of the noise cancels. If luck never gets there, every column counts.
    """
    M = len(p)
    # A mix holds the share t**2 / (t**2 + dof) of the waves' sum of squares, which is a beta.
    share_needed = {dof: special.betainccinv(1 / 2, dof / 2, p) for dof in set(dofs)}
    mixes = {dof: _mixes(dof + 1) for dof in share_needed}

    tests, matches, largest = np.empty(M), np.zeros(M), dict[int, Array]()
    for k, dof in reversed(list(enumerate(dofs))):
        column = x[np.isfinite(x[:, k]), k]
        waves = fft.dct(column, norm="ortho")[: dof + 1]  # the first is the mean
        unit = ratio(waves, np.linalg.norm(waves))
        share = (unit @ mixes[dof]) ** 2
        matches += ROTATIONS - np.searchsorted(np.sort(share), share_needed[dof])
        largest[dof] = np.maximum(largest.get(dof, 0), share)
        any_match = np.any([best >= share_needed[d][k] for d, best in largest.items()], axis=0)
        tests[k] = (M - k) * ratio(np.count_nonzero(any_match), matches[k], otherwise=1)
    return tests


@lru_cache(maxsize=4)
def _mixes(waves: int) -> Array:
    """Return random mixes of length 1. Fewer waves get the first rows of the same numbers."""
    mixes = np.random.default_rng(0).standard_normal((waves, ROTATIONS))
    return mixes / np.linalg.norm(mixes, axis=0)
