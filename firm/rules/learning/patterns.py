"""The adaptive rule's speed trick: a long history summed up in a few uncorrelated numbers."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from firm._base.arrays import Array, Positions

# A shape is the share of a deviation's variance that fades, and its half-life.
SHAPES = [(0.0, np.inf), *product([0.5, 1.0], [1, 4, 16, 64])]
SPANS = 20


class Patterns(NamedTuple):
    starts: Positions  # (spans,) where each starts, counting back from the newest reading
    patterns: Array  # (shapes, patterns, spans)
    variance: Array  # (shapes, patterns) under a deviation of variance 1
    constant: Array  # (shapes, patterns) what a constant of 1 adds to each
    reach: Array  # (shapes, patterns) covariance with the dates for which the weights are held


@lru_cache(maxsize=256)
def time_patterns(T: int, h: int, hold: int, persistence: float) -> Patterns:
    """Turn T readings into patterns whose noises and deviations are both uncorrelated.

    Readings are first added up in spans, which are one date long now and longer further back.
    """
    edges = np.unique(np.ceil(T * np.linspace(0, 1, SPANS + 1) ** 2).astype(np.intp))
    starts, lags = edges[:-1], np.arange(T + h)
    apart, difference = np.abs(edges[:, None] - edges), np.diff(np.eye(len(edges)), axis=0)

    def between_spans(by_lag: Array) -> Array:
        # A double sum over two spans is a second difference of the variance of a running sum.
        steps = 2 * by_lag.cumsum(axis=-1) - by_lag[..., :1]
        running = steps.cumsum(axis=-1) - steps
        return -difference @ running[..., apart] @ difference.T / 2

    # The correlation of two noises.
    overlap = (1 - lags / h).clip(min=0) * persistence ** lags.clip(max=h)
    unmix = np.linalg.inv(np.linalg.cholesky(between_spans(overlap)))
    share, half_life = np.transpose(SHAPES)[:, :, None]
    fading = share * np.exp2(-lags / half_life)
    kept = 1 - share + fading
    variance, turn = np.linalg.eigh(unmix @ between_spans(kept) @ unmix.T)
    patterns = turn.mT @ unmix
    while_held = np.exp2(-np.arange(hold) / half_life).mean(axis=1, keepdims=True)
    ahead = 1 - share + fading[:, h:] * while_held
    reach = np.vecdot(patterns, np.add.reduceat(ahead, starts, axis=1)[:, None])
    return Patterns(starts, patterns, variance.clip(min=0), patterns @ np.diff(edges), reach)
