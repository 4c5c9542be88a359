"""The linear algebra under the regressions, with its speed tricks.

``C`` is the signals' covariance matrix, and ``rho`` their covariances with the target. SciPy and
scikit-learn load only when called, since ``firm.combine`` must import with NumPy alone.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from firm._base.arrays import Array

NEGLIGIBLE = 1e-10  # an eigenvalue this small, against the largest, is a repeated signal
SAFE_PENALTY = 1e-4  # with this much on its diagonal, no covariance matrix is near singular


def solve(C: Array, rho: Array) -> Array:
    """Return the ``w`` with ``C w = rho``, or the shortest if there are many."""
    values, vectors = informative_directions(C)
    return vectors @ (rho @ vectors / values)


def ridge_path(C: Array, rho: Array, alphas: Sequence[float]) -> Array:
    """Return the ridge weights for each penalty, as (penalties, signals).

    A penalty only adds to the eigenvalues, so one eigendecomposition serves them all. For a lone
    penalty, a Cholesky solve is quicker still.
    """
    if len(alphas) == 1 and alphas[0] >= SAFE_PENALTY:
        from scipy.linalg import lapack

        penalised = C.copy()
        penalised.flat[:: len(C) + 1] += alphas[0]
        return np.atleast_2d(lapack.dposv(penalised.T, rho, overwrite_a=True)[1])
    values, vectors = informative_directions(C)
    return (rho @ vectors) / np.add.outer(alphas, values) @ vectors.T


def lasso_path(C: Array, rho: Array, alphas: Sequence[float]) -> Array:
    """Return the lasso weights for each penalty, as (penalties, signals)."""
    import sklearn
    from sklearn import linear_model

    A, b = equivalent_rows(C, rho)
    path = np.zeros((len(alphas), len(rho)))
    if min(alphas) == 0:  # coordinate descent needs a penalty to know when to stop
        path[np.equal(alphas, 0)] = solve(C, rho)
    order = [i for i in np.argsort(alphas)[::-1] if alphas[i] > 0]
    if order and b.any():
        per_row = np.take(alphas, order) / len(b)
        with sklearn.config_context(skip_parameter_validation=True):
            path[order] = linear_model.lasso_path(
                np.asfortranarray(A), b, alphas=per_row, precompute=False, check_input=False,
                tol=1e-8, max_iter=100_000,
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
    A = (vectors * np.sqrt(values)).T
    b = rho @ vectors / np.sqrt(values)
    return A, b


def informative_directions(C: Array) -> tuple[Array, Array]:
    """Return the eigenvalues and eigenvectors of ``C``, less those that are only rounding."""
    values, vectors = _eigh(C.tobytes(), len(C))
    keep = values > NEGLIGIBLE * max(values[-1], 1.0)
    values, vectors = values[keep], vectors[:, keep]
    vectors[np.diag(C) <= NEGLIGIBLE] = 0  # an absent signal gets no trace of weight
    return values, vectors


@lru_cache(maxsize=4)
def _eigh(matrix: bytes, size: int) -> tuple[Array, Array]:
    """On each date several rules decompose the same matrix, so the latest answers are kept."""
    return np.linalg.eigh(np.frombuffer(matrix).reshape(size, size))
