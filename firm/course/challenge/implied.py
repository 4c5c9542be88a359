"""Work out from an entry's scores what it does: its weights, and whether it reads later rows.

The scores are regressed on the signals, each averaged over the past at several speeds. Any smoothed
linear blend is very nearly such a sum, and nothing in the sum is known before its date.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from firm._base.arrays import Array, ratio
from firm.combine.weights import unit_weights
from firm.course.challenge.secret import Secret
from firm.crosssection.standardise import neutral_zscore

RATES = np.array([1, 0.5, 0.2, 0.05])
LEADS = 3  # months ahead that are searched
BY_CHANCE = 1e-6  # how often an honest entry is taken to have read ahead


class Fit(NamedTuple):
    slopes: Array  # (rates, columns): the signals, and then any wild one as it was shown
    explained: float  # the share of the scores' variance
    reads_ahead: bool


class Reader:
    """Holds the regression's design, which is the same for every entry."""

    def __init__(self, secret: Secret) -> None:
        self.secret, values = secret, secret.values.astype(float)
        Z, _ = neutral_zscore(np.dstack([np.where(secret.sound, values, np.nan), secret.wild]))
        averages = Z[:, :, None] * RATES[:, None]
        for t in range(1, len(averages)):
            averages[t] += (1 - RATES[:, None]) * averages[t - 1]
        self.design = averages.reshape(secret.returns.size, -1)
        gram = self.design.T @ self.design
        self.gram = gram + 1e-9 * np.trace(gram) * np.eye(len(gram))

        keep = {signal: theme["keep"] for theme in secret.themes for signal in theme["signals"]}
        news = values[1:] - np.array([keep[signal] for signal in secret.signals]) * values[:-1]
        flat = news.reshape(-1, news.shape[2])
        self.news = news @ np.linalg.inv(np.linalg.cholesky(flat.T @ flat / len(flat))).T

    def fit(self, scores: Array) -> Fit:
        z = neutral_zscore(scores[:, :, None])[0].ravel()
        slopes = linalg.solve(self.gram, z @ self.design, assume_a="pos")
        left = z - self.design @ slopes
        explained = 1 - float(ratio(left @ left, z @ z, 1))
        return Fit(slopes.reshape(len(RATES), -1), explained, self._foresees(left))

    def scores(self, slopes: Array) -> Array:
        return (self.design @ slopes.ravel()).reshape(self.secret.returns.shape)

    def weights(self, slopes: Array) -> Array:
        """Return the weight of each signal in what the entry aims at, with absolute sum 1."""
        w = slopes.sum(axis=0)[: len(self.secret.signals)]
        w[self._columns("wild values")] += slopes.sum(axis=0)[len(w) :]
        return unit_weights(w)

    def rate(self, slopes: Array) -> float:
        """Return the share of the way to its aim that the entry moves each month."""
        w = slopes.sum(axis=0)
        return float(ratio(RATES @ slopes @ w, w @ w).clip(0, 1))

    def mended(self, slopes: Array, trap: str) -> Array:
        """Give a trap's signals the oracle's share, and leave the rest and the speed alone."""
        K, own = len(self.secret.signals), self._columns(trap)
        rest, best = np.setdiff1d(range(K), own), self.secret.best
        w = slopes.sum(axis=0)
        by_rate = slopes[:, rest] @ np.sign(w[rest]) / np.abs(best[rest]).sum()
        mended = slopes.copy()
        mended[:, own] = np.outer(by_rate, best[own])
        if trap == "wild values":
            mended[:, K:] = 0
        return mended

    def _columns(self, trap: str) -> list[int]:
        signals = self.secret.signals
        return [signals.index(s) for s in self.secret.traps.get(trap, []) if s in signals]

    def _foresees(self, left: Array) -> bool:
        """The news in a later row is independent of all that came before, whatever is done to it.

        Later rows say nothing of returns, but they would show which trades are about to be undone.
        """
        left = left.reshape(self.secret.returns.shape)
        limit = special.chdtri(self.news.shape[2], BY_CHANCE / LEADS)
        for lead in range(1, LEADS + 1):
            products = np.tensordot(left[:-lead], self.news[lead - 1 :], 2)
            if products @ products > limit * np.sum(left[:-lead] ** 2):
                return True
        return False
