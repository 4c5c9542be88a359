"""The linear algebra under the regressions, with its speed tricks.

``C`` is the signals' covariance matrix, and ``rho`` their covariances with the target. Both may
have a leading axis of dates. SciPy and scikit-learn load only when called, since ``firm.combine``
must import with NumPy alone.
"""

import warnings
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import Array, read_only
from firm._base.blocks import in_blocks
from firm.combine.krylov import small_basis

NEGLIGIBLE = 1e-10  # an eigenvalue this small, against the largest, is a repeated signal
SAFE_PENALTY = 1e-4  # with this much on its diagonal, no covariance matrix is near singular
MANY_SIGNALS = 200


def solve(C: Array, rho: Array) -> Array:
    """Return the ``w`` with ``C w = rho``, or the shortest if there are many."""
    values, vectors = informative_directions(C)
    return np.matvec(vectors, np.vecmat(rho, vectors) / values)


def ridge_path(C: Array, rho: Array, penalties: ArrayLike) -> Array:
    """Return the ridge weights for each penalty, as (penalties, signals).

    A penalty only adds to the eigenvalues, so one eigendecomposition serves them all. For a lone
    penalty a plain solve is quicker still, and for many signals a small basis.
    """
    alphas = np.asarray(penalties, dtype=float)
    K, is_safe = C.shape[-1], alphas.min() >= SAFE_PENALTY
    if is_safe and K >= MANY_SIGNALS:
        each = np.vectorize(_ridge_of_many, signature="(k,k),(k),(p)->(p,k)")
        return each(C, rho, alphas)
    if is_safe and alphas.shape[-1] == 1:
        return np.linalg.solve(C + alphas[..., None] * np.eye(K), rho[..., None]).mT
    return _ridge(C, rho, alphas)


def _ridge(C: Array, rho: Array, alphas: Array) -> Array:
    values, vectors = informative_directions(C)
    penalised = values[..., None, :] + alphas[..., None]
    return rho[..., None, :] @ vectors / penalised @ vectors.mT


def _ridge_of_many(C: Array, rho: Array, alphas: Array) -> Array:
    basis = small_basis(C, rho, min(alphas))
    if basis is None:
        return _ridge(C, rho, alphas)
    Q, small = basis
    penalised = small + np.multiply.outer(alphas, np.eye(len(Q)))
    return np.linalg.solve(penalised, Q @ rho) @ Q


def lasso_path(C: Array, rho: Array, alphas: Sequence[float]) -> Array:
    """Return the lasso weights for each penalty, as (penalties, signals)."""
    import sklearn
    from sklearn import exceptions, linear_model

    A, b = equivalent_rows(C, rho)
    K = b.shape[-1]
    path = np.zeros((*b.shape[:-1], len(alphas), K))
    if min(alphas) == 0:  # coordinate descent needs a penalty to know when to stop
        path[..., np.equal(alphas, 0), :] = solve(C, rho)[..., None, :]
    order = [i for i in np.argsort(alphas)[::-1] if alphas[i] > 0]
    per_row = np.take(alphas, order) / K
    # Near copies go on trading weight long after their blend has settled, which is no fault.
    unsettled = warnings.catch_warnings(action="ignore", category=exceptions.ConvergenceWarning)
    with sklearn.config_context(skip_parameter_validation=True), unsettled:
        for date in np.ndindex(b.shape[:-1]):
            if order and b[date].any():
                path[date][order] = linear_model.lasso_path(
                    np.asfortranarray(A[date]), b[date], alphas=per_row, precompute=False,
                    check_input=False, tol=1e-8, max_iter=100_000,
                )[1].T  # fmt: skip
    return path


def non_negative(A: Array, b: Array) -> Array:
    """Return the least-squares weights with none below 0."""
    from scipy import optimize

    return optimize.nnls(A, b, maxiter=50 * A.shape[1])[0]


def equivalent_rows(C: Array, rho: Array) -> tuple[Array, Array]:
    """Return a few rows ``A, b`` with ``A'A = C`` and ``A'b = rho``.

    Any least-squares solver finds the same weights from them as from the whole panel.
    """
    values, vectors = informative_directions(C)
    A = (vectors * np.sqrt(values)[..., None, :]).mT
    b = np.vecmat(rho, vectors) / np.sqrt(values)
    return A, b


def informative_directions(C: Array) -> tuple[Array, Array]:
    """Return the eigenvalues and eigenvectors of ``C``.

    A direction that is only rounding gets a vector of 0 and a value of 1, so it adds to no sum.
    """
    values, vectors = _eigh(C.tobytes(), C.shape)
    keep = values > NEGLIGIBLE * np.maximum(values[..., -1:], 1.0)
    present = np.linalg.diagonal(C) > NEGLIGIBLE  # an absent signal gets no trace of weight
    if not (keep.all() and present.all()):
        vectors = vectors * present[..., :, None] * keep[..., None, :]
    return np.where(keep, values, 1.0), vectors


@lru_cache(maxsize=4)
def _eigh(matrices: bytes, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Several rules decompose the same matrices, so the latest answers are kept."""
    C = np.frombuffer(matrices).reshape(-1, *shape[-2:])
    values, vectors = in_blocks(lambda block: tuple(np.linalg.eigh(block)), C, width=8 * C[0].size)
    return values.reshape(shape[:-1]), read_only(vectors.reshape(shape))
