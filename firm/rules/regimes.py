"""IC weights for the regime that a hidden Markov model thinks we are in."""

import logging
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from firm._base.arrays import Array, ratio, whole_number
from firm.combine.weights import unit_weights
from firm.rules.past import Past

DIRECTIONS = 3  # principal components of the ICs that the model reads
DATES_PER_STATE = 6  # with fewer, there is taken to be one regime
GROWTH = 1.1  # the model is refitted each time the history has grown by this factor
MEMORY = 250  # dates that the filter reads; it has long forgotten any before them


class _Fitted(NamedTuple):
    model: Any
    projection: Array
    mean_ic: Array  # (states, signals)


@dataclass(frozen=True)
class Regime:
    """Weigh each signal by its expected IC, given the chance of each hidden state today.

    The model is hmmlearn's ``GaussianHMM``, fitted to the known ICs. The chances are filtered: they
    rest on those ICs alone, and are stepped forward to today by the transition matrix.
    """

    states: int = 2

    def __post_init__(self) -> None:
        whole_number(self.states, "states", least=1)

    def __call__(self, past: Past) -> Array:
        chances, mean_ic = self.forecast(past)
        return unit_weights((chances @ mean_ic).clip(min=0))

    def forecast(self, past: Past) -> tuple[Array, Array]:
        """Return each state's chance today, and the signals' mean ICs in each state."""
        ic = np.nan_to_num(past.ic[past.moments.n > 0])
        used = int(GROWTH ** np.floor(np.log(max(len(ic), 1)) / np.log(GROWTH)))
        if used < DATES_PER_STATE * self.states or np.ptp(ic[:used], axis=0).max() < 1e-9:
            return np.ones(1), past.mean_ic[None]
        model, projection, mean_ic = _fit(ic[:used].tobytes(), past.n_signals, self.states)
        # hmmlearn smooths, but on the last date there is nothing later to smooth with.
        latest = model.predict_proba(ic[-MEMORY:] @ projection)[-1]
        return latest @ np.linalg.matrix_power(model.transmat_, past.horizon), mean_ic


@lru_cache(maxsize=2)
def _fit(history: bytes, n_signals: int, states: int) -> _Fitted:
    from hmmlearn.hmm import GaussianHMM

    # Its log reports each fit that ends a hair below its last step, which the priors can cause.
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    ic = np.frombuffer(history).reshape(-1, n_signals)
    _, size, directions = np.linalg.svd(ic - ic.mean(axis=0), full_matrices=False)
    kept = np.flatnonzero(size[:DIRECTIONS] > 1e-6 * size[0])
    projection = directions[kept].T * np.sqrt(len(ic)) / size[kept]
    readings = ic @ projection

    # Start from states that split the first component and tend to last, not from random ones.
    sticky = 1 + np.ones((states, states)) + 8 * np.eye(states)
    model = GaussianHMM(
        states, "tied", transmat_prior=sticky, n_iter=30, params="tmc", init_params=""
    )
    model.startprob_ = np.full(states, 1 / states)
    model.transmat_ = sticky / sticky.sum(axis=1, keepdims=True)
    groups = np.array_split(readings[readings[:, 0].argsort()], states)
    model.means_, model.covars_ = np.array([g.mean(axis=0) for g in groups]), np.eye(len(kept))
    model.set_params(covars_prior=np.eye(len(kept))).fit(readings)
    chances = model.predict_proba(readings)
    return _Fitted(model, projection, ratio(chances.T @ ic, chances.sum(axis=0)[:, None]))
