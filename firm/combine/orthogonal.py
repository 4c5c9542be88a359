"""Remove what signals share with each other."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import ONE_DATE, PANEL, Array, Positions, floats, ratio, require_names
from firm._base.blocks import in_blocks
from firm._base.labels import like
from firm.combine.solvers import NEGLIGIBLE, informative_directions
from firm.crosssection.standardise import has_any, neutral_zscore
from firm.moments import as_correlations


def orth_sequential(X: ArrayLike) -> Any:
    """``U = Z inv(L)'``, where ``C = L L'``: each signal keeps what those before do not explain.

    This is Gram-Schmidt, and ``C`` is the date's correlation matrix. ``X`` is (names, signals) or a
    panel. The result has the same shape, with mean 0 and variance 1 on each date. A missing signal
    counts as neutral, and a name with no signal stays NaN. A signal that is constant comes back as
    0. So does one that earlier signals explain in full, with a warning.
    """
    return _orthogonalise(X, sequential_map)


def orth_symmetric(X: ArrayLike) -> Any:
    """``U = Z C**(-1/2)``: the uncorrelated signals closest to the originals.

    ``C`` is the date's correlation matrix. Shapes and gaps are as for ``orth_sequential``. If some
    signals are combinations of others, no uncorrelated set exists. The root is then taken over the
    directions that remain, so two copies of a signal stay equal and share a variance of 1, and a
    warning says so.
    """
    return _orthogonalise(X, symmetric_map)


def symmetric_map(C: Array) -> Array:
    """Return ``C**(-1/2)``, the matrix that orthogonalises signals with correlations ``C``."""
    values, vectors = informative_directions(C)
    return vectors / np.sqrt(values)[..., None, :] @ vectors.mT


def sequential_map(C: Array, order: Positions | None = None) -> Array:
    """Return the matrix that does Gram-Schmidt on signals with correlations ``C``, in ``order``."""
    if order is not None:
        return _reordered(sequential_map(_reordered(C, order)), np.argsort(order))
    try:
        L = np.linalg.cholesky(C)  # Gram-Schmidt in one call, when no signal is redundant
        if np.linalg.diagonal(L).min() ** 2 > 1e-6:
            return np.triu(np.linalg.inv(L).mT).astype(float)
    except np.linalg.LinAlgError:
        pass
    if C.ndim > 2:
        return np.array([sequential_map(date) for date in C])
    M = np.eye(len(C))
    for k in range(len(C)):
        for _ in range(2):  # a second pass removes what rounding left of the first
            M[:, k] -= M[:, :k] @ (M[:, :k].T @ (C @ M[:, k]))
        variance = M[:, k] @ C @ M[:, k]
        M[:, k] *= variance**-0.5 if variance > NEGLIGIBLE * (M[:, k] @ M[:, k]) else 0.0
    return M


def correlations(Z: Array, present: Array) -> tuple[Array, Array]:
    """Return the correlation matrix of neutral z-scores, and what scales each to variance 1."""
    n = has_any(present).sum(axis=-1)
    return as_correlations(ratio(Z.mT @ Z, n[..., None, None]))


def _reordered(C: Array, order: Positions) -> Array:
    order = np.asarray(order)
    rows = np.take_along_axis(C, order[..., :, None], axis=-2)
    return np.take_along_axis(rows, order[..., None, :], axis=-1)


def _orthogonalise(X: ArrayLike, method: Callable[[Array], Array]) -> Any:
    def transform(block: Array) -> tuple[Array, Array]:
        Z, present = neutral_zscore(block)
        C, scale = correlations(Z, present)
        M = method(C)
        U = Z @ (scale[:, :, None] * M)
        U[~has_any(present)] = np.nan
        dimensions_lost = (scale > 0).sum(axis=1) - (M * (C @ M)).sum(axis=(1, 2))
        return U, dimensions_lost

    x = floats(X, "X", PANEL, ONE_DATE)
    require_names(x.shape[-2], "X")
    U, dimensions_lost = in_blocks(transform, x.reshape(-1, *x.shape[-2:]))
    short = np.flatnonzero(dimensions_lost > 0.5)
    if short.size:
        warnings.warn(
            f"on {short.size} of {len(U)} dates (first at position {short[0]}) some signals "
            "are duplicates or combinations of others, or there are no more names than signals, so "
            "the result holds fewer uncorrelated signals than it has columns",
            stacklevel=3,
        )
    return like(X, U.reshape(x.shape))
