"""The probability of backtest overfitting, by combinatorially symmetric cross-validation."""

from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import Array, read_only, whole_number
from firm._base.blocks import in_blocks
from firm.overfit.trials import read_trials, require_returns

MOST_BLOCKS, MOST_SCORES = 22, 2_000_000_000  # scores are splits x trials
TIE = 1e-11


@dataclass(frozen=True, eq=False, repr=False)
class PBO:
    """How the in-sample winner ranked out of sample, on every split."""

    ranks: Array  #: (splits,) its rank from the bottom, over the number of trials plus 1

    @property
    def probability(self) -> float:
        """The share of splits on which the winner came in the middle or below."""
        return float(np.mean(self.ranks <= 0.5))

    def __repr__(self) -> str:
        return f"PBO(probability={self.probability:.3f}, splits={len(self.ranks)})"


def pbo(returns: ArrayLike, blocks: int = 16) -> PBO:
    """Return how often the trial with the best Sharpe ratio on half the dates fails on the rest.

    The dates are cut into ``blocks`` runs, and every choice of half the runs is one split. If the
    dates do not divide evenly, runs differ in length by one. Trials that tie out of sample share
    their mean rank, and a trial that holds nothing has a Sharpe ratio of 0. ``blocks`` is even and
    at most 22, and splits x trials at most two billion.
    """
    if whole_number(blocks, "blocks", least=2) % 2 or blocks > MOST_BLOCKS:
        raise ValueError(
            f"blocks must be even and at most {MOST_BLOCKS}, not {blocks}: "
            "the number of splits doubles with each block"
        )
    values, labels = read_trials(returns, must_vary=False)
    require_returns(values, labels)
    T, N = values.shape
    if max(blocks, 4) > T:
        raise ValueError(f"{T} dates are too few for {blocks} blocks")
    if comb(blocks, blocks // 2) * N > MOST_SCORES:
        raise ValueError(f"{N:,} trials on {blocks} blocks is past the limit; use fewer blocks")
    if not (values[:, 1:] != values[:, :1]).any():
        raise ValueError("PBO needs two or more trials that differ; there is no choice to overfit")

    # A Sharpe ratio needs only a sum and a sum of squares, so each block is added up once.
    runs = np.array_split(values, blocks)
    sums = np.array([run.sum(axis=0) for run in runs])
    squares = np.array([np.einsum("tk,tk->k", run, run) for run in runs]) + np.finfo(float).tiny

    def scores(half: Array) -> Array:
        # sum / sqrt(sum of squares) puts trials in the same order as their Sharpe ratios.
        total = half @ sums
        total /= np.sqrt(half @ squares)
        return total

    def both_ways(half: Array) -> tuple[Array, Array]:
        first, second = scores(half), scores(1 - half)
        return _rank_of_winner(first, second), _rank_of_winner(second, first)

    ranks = np.concatenate(in_blocks(both_ways, _halves(blocks), width=2 * N))
    return PBO(read_only(ranks / (N + 1)))


def _halves(blocks: int) -> Array:
    """Return a row of 0s and 1s for each way to choose half the blocks, leaving out the last."""
    numbers = np.arange(2 ** (blocks - 1))
    chosen = numbers[np.bitwise_count(numbers) == blocks // 2]
    return (chosen[:, None] >> np.arange(blocks) & 1).astype(float)


def _rank_of_winner(inside: Array, outside: Array) -> Array:
    own = np.take_along_axis(outside, inside.argmax(axis=1, keepdims=True), axis=1)
    below = (outside < own - TIE).sum(axis=1, dtype=np.int32)
    not_above = (outside <= own + TIE).sum(axis=1, dtype=np.int32)
    return (below + not_above + 1) / 2
