"""Weights from nothing, and weights from a history of ICs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import (
    IC_HISTORY,
    SIGNALS,
    Array,
    CannotFit,
    finite,
    floats,
    number,
    ratio,
    whole_number,
)
from firm._base.labels import along, like
from firm.crosssection.ic import FLAT, ICSums
from firm.moments import as_correlations

SEASONED = 12  # ICs that a late starter needs before max-ICIR trusts their variance


def equal(K: int) -> Array:
    """``w = 1 / K``, for each of ``K`` signals."""
    return np.full(whole_number(K, "K", least=1), 1 / K)


def ic_weights(ic: ArrayLike) -> Any:
    """``w = max(mu, 0)``, scaled to sum to 1, where ``mu`` is each signal's mean IC.

    ``ic`` is (dates, signals), or the mean ICs themselves. A signal with no IC gets 0. If no mean
    is positive, the weights are equal.

    >>> ic_weights([0.06, 0.02, -0.04])
    array([0.75, 0.25, 0.  ])
    """
    history = np.atleast_2d(floats(ic, "ic", IC_HISTORY, SIGNALS))
    mu = ICSums.of(history).mean
    w = unit_weights(np.maximum(mu, 0))
    return along(ic, -1, w)


def max_icir(ic: ArrayLike, shrink: float | None = None) -> Any:
    """``w = inv(Sigma) mu``, scaled to absolute sum 1: the best mean IC for its sd.

    ``mu`` and ``Sigma`` are the mean and covariance of ``ic``, (dates, signals). ``Sigma`` is
    first moved toward its diagonal by the fraction ``shrink``: 0 inverts it as it is, and 1 weighs
    each signal by mean over variance. By default the fraction is estimated, by oracle approximating
    shrinkage (as in ``sklearn.covariance.OAS``) on the correlations.

    A missing IC counts as 0, which is what an absent signal adds to a blend. A signal with fewer
    than 12 ICs gets no weight, unless it has at least half as many as the longest history.
    """
    if shrink is not None:
        shrink = number(shrink, "shrink", most=1)
    sums = ICSums.of(floats(ic, "ic", IC_HISTORY))
    return along(ic, -1, max_icir_from_sums(sums, shrink))


def max_icir_from_sums(sums: ICSums, shrink: float | None) -> Array:
    T = np.asarray(sums.n_dates)
    used = sums.counts >= np.minimum(SEASONED, sums.counts.max(axis=-1, keepdims=True) / 2)
    K = used.sum(axis=-1)
    for dates, signals in np.broadcast(T, K):
        _require_enough_dates(dates, signals, shrink)

    mu = used * sums.total / T[..., None]
    second_moment = used[..., :, None] * used[..., None, :] * sums.products / T[..., None, None]
    Sigma = second_moment - mu[..., :, None] * mu[..., None, :]
    steady = used & (np.linalg.diagonal(Sigma) <= FLAT * np.linalg.diagonal(second_moment))
    if steady.any():
        signal = np.argwhere(steady)[0, -1]
        raise CannotFit(f"the IC of signal {signal} never varies, so it has no ICIR")

    # Moving the correlations toward the identity moves Sigma toward its diagonal.
    R, scale = as_correlations(Sigma)
    share = np.asarray(estimated_shrinkage(R, T, K) if shrink is None else shrink)
    R = np.where(np.eye(R.shape[-1]), 1, (1 - share[..., None, None]) * R)
    if share.min() < 1e-9 and np.linalg.eigvalsh(R).min() < 1e-10:
        raise CannotFit(
            "some IC series repeat others, so their covariance cannot be inverted: "
            "shrink it (shrink > 0), or drop the repeated signals"
        )
    w = scale * np.linalg.solve(R, (scale * mu)[..., None])[..., 0]
    return unit_weights(w)


def estimated_shrinkage(R: Array, T: Array, K: Array) -> Array:
    """Return how far to move K signals' sample correlations toward the identity, by OAS."""
    mean_square = np.sum(R**2, axis=(-2, -1)) / K**2
    distance = mean_square - 1 / K  # from the identity
    return np.minimum(ratio(mean_square + 1, (T + 1) * distance, otherwise=1.0), 1.0)


def toward_equal(w: ArrayLike, lam: float) -> Any:
    """``(1 - lam) w + lam / K``, after scaling ``w`` to absolute sum 1.

    Without the scaling, the same ``lam`` would shrink small weights more than large ones. Weights
    that are all 0 express no view, and become equal weights.

    >>> toward_equal([3, -1], 0.5)
    array([0.625, 0.125])
    """
    lam = number(lam, "lam", most=1)
    return like(w, shrink_to_equal(finite(w, "w", SIGNALS), lam))


def shrink_to_equal(w: Array, lam: float | Array) -> Array:
    K = w.shape[-1]
    return (1 - lam) * unit_weights(w) + lam / K


def unit_weights(w: Array) -> Array:
    """Scale each row to absolute sum 1. A row of zeros becomes equal weights."""
    size = np.abs(w).sum(axis=-1, keepdims=True)
    return w / size if size.all() else ratio(w, size, otherwise=1 / w.shape[-1])


def unit_variance(W: Array, C: Array) -> Array:
    """Scale each row to a composite of variance 1, given the signals' covariances."""
    variance = np.vecdot(W, W @ C).clip(min=0)
    return ratio(W, np.sqrt(variance)[..., None])


def _require_enough_dates(T: int, K: int, shrink: float | None) -> None:
    if T < 2:
        raise CannotFit(f"max-ICIR needs ICs on 2 or more dates, and has {T}")
    if shrink == 0 and T <= K:
        raise CannotFit(
            f"the covariance of {K} signals cannot be inverted from {T} dates: "
            "shrink it (shrink > 0), or use more dates than signals"
        )
