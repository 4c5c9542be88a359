"""Ridge's speed trick for hundreds of signals, where an eigendecomposition is most of the work.

Whatever the penalty, the weights lie very nearly in the span of ``rho, C rho, C C rho, ...``, and a
few dozen of those are usually enough (Lanczos's method). So the problem is solved in that span.
"""

import numpy as np

from firm._base.arrays import Array

CLOSE_ENOUGH = 1e-13  # the residual, as a share of rho
STEPS_BETWEEN_CHECKS = 8


def small_basis(C: Array, rho: Array, least_alpha: float) -> tuple[Array, Array] | None:
    """Return orthonormal rows ``Q`` that span the weights, and ``Q C Q'``, if a few will do."""
    Q, CQ = np.empty((2, len(C) // 3, len(C)))
    new = rho
    for n in range(len(Q)):
        size = np.linalg.norm(new)
        if size <= CLOSE_ENOUGH:
            return (Q[:n], CQ[:n] @ Q[:n].T) if n else None
        Q[n] = new / size
        CQ[n] = new = C @ Q[n]
        so_far = slice(n + 1)
        for _ in range(2):  # a second pass removes what rounding left of the first
            new = new - Q[so_far] @ new @ Q[so_far]
        if (n + 1) % STEPS_BETWEEN_CHECKS == 0:
            small = CQ[so_far] @ Q[so_far].T
            w = np.linalg.solve(small + least_alpha * np.eye(n + 1), np.eye(n + 1)[0])
            if abs(w[-1]) * np.linalg.norm(new) < CLOSE_ENOUGH:
                return Q[so_far], small
    return None
