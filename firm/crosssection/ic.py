"""The information coefficient: a signal's correlation with the target, across names."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import NAMES, ONE_SIGNAL, Array, floats, ratio
from firm._base.blocks import in_blocks
from firm._base.labels import along, is_frame, lined_up, signals_and_target
from firm.crosssection.ranks import paired_ranks
from firm.crosssection.standardise import neutral_zscore
from firm.crosssection.sums import zero_filled

FEWEST_NAMES = 3  # any two points lie on a line, so their correlation says nothing
FLAT = 1e-12  # a variance this small, against the values it came from, is rounding


def ic_series(signal: ArrayLike, y: ArrayLike, method: str = "pearson") -> Any:
    """``IC[t] = corr(signal[t], y[t])``, across names. Both inputs are (dates, names).

    A 1-D input is one date. See ``ic_matrix`` for ``method`` and for gaps.

    >>> ic_series([[1, 2, 3, 4]], [[1, 3, 2, 4]]).round(3)
    array([0.8])
    """
    x = np.atleast_2d(floats(signal, "signal", ONE_SIGNAL, NAMES))
    y = np.atleast_2d(floats(lined_up(y, signal, "y"), "y", ONE_SIGNAL, NAMES))
    X, y = signals_and_target(x[:, :, None], y, "signal")
    ic = ic_matrix(X, y, method)[:, 0]
    if not is_frame(signal):
        return ic
    from firm.crosssection.series import ICSeries

    return ICSeries(along(signal, 0, ic))


def ic_matrix(X: ArrayLike, y: ArrayLike, method: str = "pearson") -> Array:
    """``IC[t, k] = corr(X[t, :, k], y[t])``: every signal's IC on every date.

    ``method`` is ``"pearson"`` or ``"rank"``. A name counts when it has both that signal and the
    target; ranks are taken among those names, and ties share their mean rank. The IC is NaN with
    fewer than three such names, or when the signal or the target is constant among them.
    """
    require_method(method)
    X, y = signals_and_target(X, y)
    if method == "rank":
        return in_blocks(_rank, X, y, width=2 * X[0].size)
    target, has_y = in_blocks(neutral_zscore, y[:, :, None])
    return in_blocks(_pearson, X, target, has_y)


def require_method(method: str) -> None:
    if method not in ("pearson", "rank"):
        raise ValueError(f"method must be 'pearson' or 'rank', not {method!r}")


class ICSums(NamedTuple):
    """All that the rules need of a history of ICs. A missing IC adds nothing."""

    n_dates: int  #: dates on which some signal has an IC
    counts: Array  #: (signals,) how many ICs each has
    total: Array  #: (signals,) their sum
    products: Array  #: (signals, signals) their sums of products

    @classmethod
    def of(cls, ic: Array) -> "ICSums":
        """Add up (dates, signals)."""
        seen = np.isfinite(ic)
        ic = np.where(seen, ic, 0.0)
        return cls(seen.any(axis=-1).sum(axis=-1), seen.sum(axis=-2), ic.sum(axis=-2), ic.mT @ ic)

    @property
    def mean(self) -> Array:
        """Each signal's mean IC, or 0 if it has none."""
        return ratio(self.total, self.counts)


def correlate(Z: Array, present: Array, sum_zz: Array, y: Array, has_y: Array) -> Array:
    """Correlate signals and target over the pairs present. Both are 0 outside those pairs."""
    # Two matrix products give all five of the other sums.
    powers_of_y = np.stack([has_y, y, y * y], axis=1)
    n, sum_y, sum_yy = (powers_of_y @ present).swapaxes(0, 1)
    sum_z, sum_zy = (powers_of_y[:, :2] @ Z).swapaxes(0, 1)

    # Each of these is n**2 times too large, which cancels.
    covariance = n * sum_zy - sum_z * sum_y
    variance_z = n * sum_zz - sum_z**2
    variance_y = n * sum_yy - sum_y**2
    both_vary = (variance_z > FLAT * n * sum_zz) & (variance_y > FLAT * n * sum_yy)
    variances = np.where(both_vary & (n >= FEWEST_NAMES), variance_z * variance_y, 0.0)
    return ratio(covariance, np.sqrt(variances), np.nan).clip(-1, 1)


def _pearson(X: Array, target: Array, has_y: Array) -> Array:
    if not has_y.all():
        X = np.where(has_y > 0, X, np.nan)
    Z, present, mean, variance = zero_filled(X)
    n = (has_y.mT @ present)[:, 0]
    sum_zz = n * (variance + mean**2)
    return correlate(Z, present, sum_zz, target[:, :, 0], has_y[:, :, 0])


def _rank(X: Array, y: Array) -> Array:
    a, b, n = paired_ranks(X, y)
    variances = np.where(n >= FEWEST_NAMES, np.vecdot(a, a) * np.vecdot(b, b), 0.0)
    return ratio(np.vecdot(a, b), np.sqrt(variances), np.nan)
