"""The adaptive rule, which learns how much the signals differ and how fast that changes.

Each date's covariances with the target are a noisy reading of the true weights, which are

    level x equal weights  +  a lasting deviation  +  a deviation that fades (an AR(1)).

Along each eigenvector of the signals' correlation matrix this is a separate, one-dimensional
problem. It is solved under every hypothesis on a grid, and the answers are averaged, each weighted
by how well its hypothesis explains the readings.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import log_ndtr, softmax

from firm._base.arrays import Array, ratio
from firm.combine.solvers import informative_directions
from firm.combine.weights import equal, unit_weights
from firm.rules.absences import filled
from firm.rules.past import Past
from firm.rules.patterns import SHAPES, time_patterns

# A hypothesis is one of the SHAPES in time, a size and a tilt.
SIZES = 0.005 * 2.0 ** np.arange(7)  # the deviations' typical size, as an IC
TILTS = np.array([1, 2, 4])  # a direction's share of them goes as its eigenvalue ** tilt
ODDS = np.array([4, *[1] * 8])[:, None]  # of the shapes: the three shares are equally likely

LEVEL_SD = 0.1  # equal weights have an IC above 0, with a half-normal prior of this scale
POOLING = 100  # at most this many dates' worth of belief that every direction is equally noisy
MEMORY = 2520  # at most this many dates are read


class _Posterior(NamedTuple):
    chances: Array  # (shapes, sizes x tilts)
    weights: Array


def adaptive(past: Past) -> Array:
    """Move away from equal weights as far, and as quickly, as the past shows to be worthwhile.

    It has no settings, and reads the latest 2,520 dates. ``beliefs`` shows what it has learned.
    """
    posterior = _posterior(past)
    return equal(past.n_signals) if posterior is None else unit_weights(posterior.weights)


def beliefs(past: Past) -> pd.Series:
    """Return the chance that ``adaptive`` gives to each of its hypotheses."""
    rows = [(*shape, size, tilt) for shape, size, tilt in product(SHAPES, SIZES, TILTS)]
    index = pd.MultiIndex.from_tuples(rows, names=["fading share", "half-life", "size", "tilt"])
    posterior = _posterior(past)
    chances = ODDS * np.ones(len(SIZES) * len(TILTS)) if posterior is None else posterior.chances
    return pd.Series(chances.ravel() / chances.sum(), index)


def _posterior(past: Past) -> _Posterior | None:
    cross, gram, real = filled(past, past.moments[-MEMORY:])
    values, vectors = informative_directions(gram)
    if len(cross) <= past.horizon or not len(values):
        return None
    whiten = vectors / np.sqrt(values)  # its columns are uncorrelated blends of variance 1
    readings = cross[::-1] @ whiten  # their ICs, newest first
    noise = _noise(readings, np.vecdot(whiten.T, whiten.T @ real), past.horizon)

    # The readings that equal weights alone would give, if their IC were 1.
    flat = np.sqrt(values) * vectors.sum(axis=0)
    norm = max(float(np.linalg.norm(flat)), 1e-6)
    flat = flat / norm

    # Each direction's prior variance, with a row for each size and tilt.
    share = values ** TILTS[:, None]
    share /= share.sum(axis=1, keepdims=True)
    prior = np.vstack([size**2 * share for size in SIZES])

    # From here on the axes are (shapes, priors, directions, patterns in time), or the first few.
    time = time_patterns(len(readings), past.horizon, past.hold)
    seen = (time.patterns @ np.add.reduceat(readings, time.starts)).mT[:, None]
    expected = flat[:, None] * time.constant[:, None, None]
    ahead = time.reach[:, None, None]
    precision = 1 / (prior[:, :, None] * time.variance[:, None, None] + noise[:, None])

    def total(what: Array) -> Array:
        return np.vecdot(precision, what).sum(axis=2)

    # The level is common to all directions, so it is estimated first and integrated out.
    certainty = total(expected**2) + LEVEL_SD**-2
    z = total(expected * seen) / np.sqrt(certainty)
    above_zero = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)  # what the floor at 0 adds
    level = (z + above_zero) / np.sqrt(certainty)
    fit = np.log(precision).sum(axis=(2, 3)) - total(seen**2) + z**2 - np.log(certainty)
    chances = softmax(fit / 2 + log_ndtr(z) + np.log(ODDS))

    surprise = np.vecdot(precision, ahead * seen)
    surprise -= level[:, :, None] * np.vecdot(precision, ahead * expected)
    deviation = np.tensordot(chances, prior * surprise)
    return _Posterior(chances, np.sum(chances * level) / norm + whiten @ deviation)


def _noise(readings: Array, observed: Array, h: int) -> Array:
    """Return each direction's noise variance, given the share of it that was not filled in."""
    # Targets h dates apart share no returns, and the truth barely moves between them.
    own: Array = np.mean((readings[h:] - readings[:-h]) ** 2, axis=0) / 2 / observed + 1e-12
    # Pool the directions, but less if they differ by more than chance: log(own) has about this
    # variance, 3 / dates, when they are all alike.
    dates = (len(readings) - h) / h
    by_chance = float(ratio(3 / dates, np.log(own).var(), otherwise=1))
    return own + min(POOLING / (dates + POOLING), by_chance) * (np.mean(own) - own)
