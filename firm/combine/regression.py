"""Weights from a regression of the target on the signals, pooled over dates."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import Array, finite, number
from firm._base.labels import along, lined_up, signals_and_target
from firm.combine.solvers import equivalent_rows, lasso_path, non_negative, solve
from firm.moments import Moments


def ridge(X: ArrayLike, y: ArrayLike, alpha: float) -> Array:
    """``w = inv(C + alpha I) rho``, which minimises ``mean((y - Z w)**2) + alpha * sum(w**2)``.

    ``C`` holds the signals' covariances, and ``rho`` theirs with the target. Signals and target are
    standardised by date first, and a missing signal counts as neutral. The error is a mean, so
    ``alpha`` has one meaning at any sample size: it is added to a diagonal of ones. ``alpha=0`` is
    ordinary least squares; where that has many solutions, as with a repeated signal, the shortest
    is returned, so the copies share their weight. Each date has its own intercept, which matters
    only where some names have no target.
    """
    alpha = number(alpha, "alpha")
    X, y = signals_and_target(X, y)
    C, rho = Moments.of(X, y).pooled()
    return solve(C + alpha * np.eye(len(C)), rho)


def lasso(X: ArrayLike, y: ArrayLike, alpha: float) -> Array:
    """``w = argmin mean((y - Z w)**2) / 2 + alpha * sum(abs(w))``.

    The data are prepared as for ``ridge``, so ``alpha`` is in units of IC: an uncorrelated signal
    whose IC is smaller than ``alpha`` gets no weight. Copies of a signal split its weight in no
    particular way.
    """
    alpha = number(alpha, "alpha")
    X, y = signals_and_target(X, y)
    C, rho = Moments.of(X, y).pooled()
    return lasso_path(C, rho, [alpha])[0]


def nnls(A: ArrayLike, b: ArrayLike) -> Any:
    """``w = argmin sum((A w - b)**2)``, with no weight below 0. Nothing is standardised.

    >>> nnls([[1, 0], [0, 1]], [2, -1])
    array([2., 0.])
    """
    rows = finite(A, "A", "(rows, columns)")
    b = finite(lined_up(b, A, "b", whole=True), "b", "(rows,)")
    if len(rows) != len(b):
        raise ValueError(f"A has {len(rows)} rows, but b has {len(b)}")
    return along(A, 1, non_negative(rows, b))


def non_negative_fit(C: Array, rho: Array) -> Array:
    """Return the least-squares weights with none below 0, from a regression's moments."""
    A, b = equivalent_rows(C, rho)
    w = np.zeros(rho.shape)
    for date in np.ndindex(rho.shape[:-1]):
        if b[date].any():
            w[date] = non_negative(A[date], b[date])
    return w
