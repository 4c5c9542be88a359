"""The rule ``net``, which chooses its weights and its speed of trading for the profit after costs.

This file holds its arithmetic. ``evaluation.pacing`` runs the books that it learns from.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NoReturn, Self

import numpy as np
import pandas as pd

from firm._base.arrays import Array, ratio
from firm.rules.classical import MaxICIR, equal
from firm.rules.learning import adaptive
from firm.rules.lookup import as_rules, by_label
from firm.rules.past import Past, Rule

RATES = (1, 0.5, 0.25, 0.1, 0.04)
HEAD_START = 14  # the first candidate's votes count this many times: as much as net's other 14
RESAMPLES = 200
DATES_AT_ONCE = 64


@dataclass(frozen=True)
class Net:
    """``w, rate = sum(chance x candidate)``: the blend and the speed that pay best after costs.

    A candidate is one of the ``bases`` traded at one of the rates 1, 0.5, 0.25, 0.1 and 0.04, with
    its weights moved toward the signals that will last that long. Each keeps a book on paper from
    the panel's first date. Its chance is that of having the best net Sharpe ratio, given the record
    so far, and the first base at full speed has a head start. Give ``compare`` the ``costs``.
    """

    bases: Sequence[Rule | str] = (equal, adaptive, MaxICIR())

    def __post_init__(self) -> None:
        object.__setattr__(self, "bases", as_rules(self.bases))

    def __call__(self, past: Past) -> NoReturn:
        raise ValueError(
            "the rule net needs to know what trading costs; give it straight to compare, as in "
            "compare(panel, ['net'], costs=firm.trading.Costs(), capital=1e7)"
        )

    def _by_label(self, signals: pd.Index) -> Self:
        return replace(self, bases=[by_label(base, signals) for base in self.bases])


net = Net()


def lasting_share(rate: Array | float, keep: Array) -> Array:
    """``rate / (1 - (1 - rate) keep)``: how much of a signal is left while a slow book holds it.

    The signal correlates at ``keep`` from one date to the next. The share ``rate (1 - rate)**l`` of
    the book was bought ``l`` dates ago, and since then the signal has faded to ``keep**l``.
    """
    return rate / (1 - (1 - rate) * keep)


def chances(record: Array) -> Array:
    """Return each candidate's chance of having the best Sharpe ratio, after each row of a record.

    ``record`` holds net returns, as (dates, candidates), and the result has one more row, for
    before the first. The past is resampled by giving its dates random weights (the Bayesian
    bootstrap), and each resample votes for its best candidate.
    """
    T, C = record.shape
    n = np.isfinite(record[:, :1]).cumsum(axis=0)
    r = np.nan_to_num(record)
    variance = ratio((r**2).cumsum(axis=0), n) - ratio(r.cumsum(axis=0), n) ** 2
    per_risk = ratio(1.0, np.sqrt(np.where(variance > 1e-15, variance, 0.0)))

    rng, votes, so_far = np.random.default_rng(0), [np.eye(1, C)], np.zeros((RESAMPLES, C))
    for start in range(0, T, DATES_AT_ONCE):
        dates = slice(start, start + DATES_AT_ONCE)
        weighted = rng.exponential(size=(len(r[dates]), RESAMPLES, 1)) * r[dates, None]
        totals = so_far + weighted.cumsum(axis=0)
        so_far = totals[-1]
        best = (totals * per_risk[dates, None]).round(6).argmax(axis=2)  # a tie goes to the first
        votes.append(np.sum(best[:, :, None] == np.arange(C), axis=1))
    counted = np.vstack(votes)
    counted[:, 0] *= HEAD_START
    return counted / counted.sum(axis=1, keepdims=True)
