"""Hypotheses under which every signal matters.

The true weights are

    level x equal weights  +  a lasting deviation  +  a deviation that fades (an AR(1)).

Along each direction this is what a Kalman filter tracks. Here the filter's last forecast is worked
out in one step, from ``patterns``.
"""

from itertools import product

import numpy as np
from scipy.special import log_ndtr

from firm._base.arrays import Array
from firm.rules.learning.patterns import SHAPES
from firm.rules.learning.readings import Readings

SIZES = [0, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32]  # of all the deviations together, as an IC
TILTS = [1, 2, 4]  # a direction's share of them goes as its eigenvalue ** tilt
HYPOTHESES = [(*shape, size, tilt, np.inf) for shape, size, tilt in product(SHAPES, SIZES, TILTS)]
LEVEL_SD = 0.1  # equal weights have an IC above 0, with a half-normal prior of this scale


def prior(alike: float, different: float) -> Array:
    """Share ``alike`` among the hypotheses of size 0, and ``different`` among the rest."""
    fading, _, size, *_ = np.transpose(HYPOTHESES)
    odds = 1 / np.sum(fading == fading[:, None], axis=1)  # each fading share is as likely
    return odds * np.where(
        size == 0, alike / odds[size == 0].sum(), different / odds[size > 0].sum()
    )


def explain(readings: Readings) -> tuple[Array, Array]:
    """Return each hypothesis's log likelihood, less that of pure noise, and its mean weights.

    The readings have a leading axis of dates. After it come shapes, spreads and directions.
    """
    values, vectors, seen, noise, variance, constant, reach = readings
    T, shapes, patterns, directions = seen.shape

    # The readings that equal weights alone would give, if their IC were 1.
    flat = np.sqrt(values) * vectors.sum(axis=1)
    norm = np.maximum(np.linalg.norm(flat, axis=1), 1e-6)[:, None, None]

    # The variance of each direction's deviation, with a row for each size and tilt.
    share = values[:, None] ** np.array(TILTS)[:, None]
    share /= share.sum(axis=2, keepdims=True)
    spread = np.hstack([size**2 * share for size in SIZES])

    # From here on, readings are in units of their noise.
    sd = np.sqrt(noise)[:, None, None]
    seen, flat = seen / sd, flat[:, None, None] / norm[..., None] / sd
    precision = variance[..., None] * (spread / noise[:, None]).reshape(T, 1, 1, -1)
    precision += 1
    np.reciprocal(precision, out=precision)
    weighed = precision.reshape(T, shapes, patterns, -1, directions) * seen[:, :, :, None]

    def over_time(factors: list[Array], terms: Array) -> Array:
        sums = np.stack(factors, axis=2) @ terms.reshape(precision.shape)
        return np.moveaxis(sums, 2, 0).reshape(len(factors), T, shapes, -1, directions)

    expected, expected_ahead = over_time([constant**2, constant * reach], precision)
    found, found_ahead = over_time([constant, reach], weighed)

    # The level is common to all directions, so it is estimated first and integrated out.
    certainty = np.vecdot(expected, flat**2) + LEVEL_SD**-2
    z = np.vecdot(found, flat) / np.sqrt(certainty)
    above_zero = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)  # what the floor at 0 adds
    level = (z + above_zero) / np.sqrt(certainty)
    for_level = z**2 / 2 + log_ndtr(z) + np.log(2 / (LEVEL_SD * np.sqrt(certainty)))

    fit = np.log(precision.prod(axis=2)).reshape(found.shape).sum(axis=3)
    fit -= (weighed @ seen[..., None]).sum(axis=(2, 4))
    fit_of_noise = fit[:, :1, :1]  # the first size is 0
    evidence = (fit - fit_of_noise) / 2 + for_level

    surprise = (found_ahead - level[..., None] * flat * expected_ahead) / sd
    deviation = surprise * (spread / np.sqrt(values)[:, None])[:, None]
    weights = level.reshape(T, -1, 1) / norm + deviation.reshape(T, -1, directions) @ vectors.mT
    return evidence.reshape(T, -1), weights
