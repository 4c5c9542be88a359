"""The rules of Part I that have no penalty to choose."""

from dataclasses import dataclass

import numpy as np

from firm._base.arrays import Array, number
from firm.combine.orthogonal import sequential_map, symmetric_map
from firm.combine.regression import non_negative_fit
from firm.combine.solvers import solve
from firm.combine.weights import max_icir_from_sums, unit_weights
from firm.rules.pasts import Known, many_dates


@many_dates
def equal(past: Known) -> Array:
    """``w = 1 / K``: every signal gets the same weight."""
    return np.full((*np.shape(past._today), past.n_signals), 1 / past.n_signals)


@many_dates
def ic(past: Known) -> Array:
    """``w = max(mu, 0)``: weigh each signal by its mean IC, or by 0 if that is negative."""
    return unit_weights(np.maximum(past.mean_ic, 0))


@many_dates
def ols(past: Known) -> Array:
    """``w = inv(C) rho``: regress the target on the signals, pooled over the window."""
    C, rho = past.pooled
    return unit_weights(solve(C, rho))


@many_dates
def nnls(past: Known) -> Array:
    """``w = argmin w'C w - 2 w'rho``, with ``w >= 0``: the same regression, never short."""
    C, rho = past.pooled
    return unit_weights(non_negative_fit(C, rho))


@many_dates
def symmetric(past: Known) -> Array:
    """``w = C**(-1/2) 1``: equal weights on today's signals, orthogonalised symmetrically."""
    C, scale = past.correlations_today()
    w = symmetric_map(C).sum(axis=-1)
    return unit_weights(scale * w)


@many_dates
def sequential(past: Known) -> Array:
    """``w = inv(L)' 1``: equal weights after Gram-Schmidt, from the best past IC down."""
    C, scale = past.correlations_today()
    order = np.argsort(-past.mean_ic.round(12), kind="stable")
    w = sequential_map(C, order).sum(axis=-1)
    return unit_weights(scale * w)


@many_dates
@dataclass(frozen=True)
class MaxICIR:
    """``w = inv(Sigma) mu``: the best mean IC for its sd. ``combine.max_icir`` explains it."""

    shrink: float | None = None

    def __post_init__(self) -> None:
        if self.shrink is not None:
            number(self.shrink, "shrink", most=1)

    def __call__(self, past: Known) -> Array:
        return max_icir_from_sums(past.ic_sums, self.shrink)
