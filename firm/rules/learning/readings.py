"""Turn the past into uncorrelated readings of the true weights, and measure their noise."""

from typing import NamedTuple

import numpy as np

from firm._base.arrays import Array, ratio
from firm.combine.solvers import informative_directions
from firm.rules.learning.absences import filled
from firm.rules.learning.patterns import time_patterns
from firm.rules.past import Past

MEMORY = 2520  # at most this many dates are read
POOLING = 100  # at most this many dates' worth of belief that every direction is equally noisy
DOUBT = 8  # noise that was measured from only this many jumps is taken to be twice as large
STEPS = 20  # the signals' persistence is rounded up to twentieths, so that patterns can be reused


class Readings(NamedTuple):
    """The ICs of uncorrelated blends of variance 1, one along each of the signals' eigenvectors."""

    values: Array  # (directions,) the eigenvalues
    vectors: Array  # (signals, directions)
    seen: Array  # (shapes, patterns, directions) the ICs, added up in each pattern in time
    noise: Array  # (directions,) the variance of one date's IC around the truth
    variance: Array  # this and the rest describe those patterns, as in ``Patterns``
    constant: Array
    reach: Array


def read(past: Past) -> Readings | None:
    """Return the readings, or None if there are too few dates to measure their noise."""
    recent, h = past.moments[-MEMORY:], past.horizon
    cross, gram, real = filled(past, recent)
    values, vectors = informative_directions(gram)
    values, vectors = values[vectors.any(axis=0)], vectors[:, vectors.any(axis=0)]
    if len(cross) <= h or not len(values):
        return None
    blends = vectors / np.sqrt(values)
    ic = cross[::-1] @ blends  # newest first
    observed = 1.0 if real is gram else np.vecdot(blends.T, blends.T @ real)  # not filled in

    # Targets h dates apart share no returns, and the truth barely moves between them.
    dates = (len(ic) - h) / h
    noise = _pooled(_half_squared_jump(ic, h) / observed + 1e-12, dates)
    persistence = _persistence(_half_squared_jump(ic, 1) / observed / noise, h) if h > 1 else 1.0

    # Noise that is taken to be too small looks like a difference between signals, which is costly.
    noise *= 1 + DOUBT / (dates * len(values))
    least = np.mean(1 / recent.n[recent.n > 0])  # what sampling the names would give alone
    noise *= max(1, least / noise.mean())

    time = time_patterns(len(ic), h, past.hold, persistence)
    seen = time.patterns @ np.add.reduceat(ic, time.starts)
    return Readings(values, vectors, seen, noise, time.variance, time.constant, time.reach)


def _half_squared_jump(ic: Array, lag: int) -> Array:
    jump = ic[lag:] - ic[:-lag]
    return np.einsum("td,td->d", jump, jump) / len(jump) / 2


def _pooled(own: Array, dates: float) -> Array:
    """Pull the directions' noises together, but less if they differ by more than chance."""
    by_chance = float(ratio(3 / dates, np.log(own).var(), otherwise=1))  # log(own) varies this much
    return own + min(POOLING / (dates + POOLING), by_chance) * (np.mean(own) - own)


def _persistence(jump: Array, h: int) -> float:
    """Solve ``1 - jump = (1 - 1 / h) persistence``, the correlation of neighbouring dates' noise.

    Their targets share ``1 - 1 / h`` of their returns, which matters only as far as the signals
    have stayed the same.
    """
    persistence = np.clip((1 - jump.mean()) / (1 - 1 / h), 0, 1)
    return float(np.ceil(persistence * STEPS) / STEPS)
