"""Sum up each date once, so that no rule has to read the names again.

A linear blend sees a date only through the signals' covariance matrix and their covariances with
the target. Regressions on any window, and the IC of any weights, follow from those two.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import (
    IC_HISTORY,
    MOST_VALUES,
    SIGNALS,
    Array,
    CannotFit,
    floats,
    ratio,
    read_only,
)
from firm._base.blocks import in_blocks
from firm.crosssection.ic import FLAT, correlate
from firm.crosssection.standardise import has_any, neutral_zscore


class Totals(NamedTuple):
    """Moments added up over dates, with each name and date counting once."""

    n: float
    gram: Array
    cross: Array

    def pooled(self) -> tuple[Array, Array]:
        """Return the mean ``gram`` and ``cross``, which are 0 if no name was counted."""
        rows = np.maximum(self.n, 1)[..., None]
        return self.gram / rows[..., None], self.cross / rows


@dataclass(frozen=True, eq=False)
class Moments:
    """Per-date moments of standardised signals and target. Slice it to choose dates.

    A missing signal counts as 0. The names used are those with a target and at least one signal.
    A date on which no signal has an IC is left out: its ``n`` is 0.
    """

    n: Array  #: (dates,) names used
    gram: Array  #: (dates, signals, signals) covariances between signals
    cross: Array  #: (dates, signals) covariances with the target
    ic: Array  #: (dates, signals) each signal's IC, as ``combine.ic_matrix`` gives it

    @classmethod
    def of(cls, X: Array, y: Array) -> "Moments":
        """Make the one pass over a panel."""
        T, _, K = X.shape
        if T * K**2 > MOST_VALUES:
            raise ValueError(
                f"{K:,} signals on {T:,} dates need {T * K**2:,} covariances, past the limit of "
                f"{MOST_VALUES:,}; use fewer dates, or average like signals first"
            )
        return cls(*map(read_only, in_blocks(_sum_up, X, y, width=K**2 // 4)))

    def __getitem__(self, dates: Any) -> "Moments":
        return Moments(self.n[dates], self.gram[dates], self.cross[dates], self.ic[dates])

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: read_only(array) for name, array in state.items()})

    def totals(self) -> Totals:
        """Add up these dates."""
        gram = np.einsum("...t,...tjk->...jk", self.n, self.gram)
        return Totals(self.n.sum(axis=-1), gram, np.vecmat(self.n, self.cross))

    def pooled(self) -> tuple[Array, Array]:
        """Return ``gram`` and ``cross`` over all these dates, each name and date counting once."""
        if not self.n.any():
            raise CannotFit("no date has a target and a signal that vary across 3 or more names")
        return self.totals().pooled()

    def blend_ic(self, w: ArrayLike) -> Array:
        """``IC = w'cross / sqrt(w' gram w)``: a blend's IC on each date.

        ``w`` is (signals,) or (dates, signals). A blend that gives every name the same score takes
        no position and earns 0. A date that was left out, or whose weights are NaN, gives NaN.
        """
        w = floats(w, "w", SIGNALS, IC_HISTORY)
        if w.shape != self.cross.shape[-w.ndim :]:
            raise ValueError(f"w has shape {w.shape}, but (dates, signals) is {self.cross.shape}")
        ic = blend_ics(w[..., None, :], self.gram, self.cross)[:, 0]
        judged = (self.n > 0) & np.isfinite(w).all(axis=-1)
        return np.where(judged, ic, np.nan)


def blend_ics(W: Array, gram: Array, cross: Array) -> Array:
    """Return the IC of each row of ``W``, (blends, signals). Any of the three may have dates."""
    covariance = np.vecdot(W, cross[..., None, :])
    variance = np.vecdot(W, W @ gram)
    varies = variance > FLAT * np.abs(W).sum(axis=-1) ** 2
    return ratio(covariance, np.sqrt(np.where(varies, variance, 0.0)))


def as_correlations(gram: Array) -> tuple[Array, Array]:
    """Return correlations, and the ``1 / sd`` that gave them. A constant signal gets zeros."""
    variance = np.diagonal(gram, axis1=-2, axis2=-1).clip(min=0)
    scale = ratio(1.0, np.sqrt(variance))
    return gram * scale[..., :, None] * scale[..., None, :], scale


def _sum_up(X: Array, y: Array) -> tuple[Array, Array, Array, Array]:
    # Signals are standardised over every name that has them. Which names will turn out to have a
    # target is not known on the date, so it must not change a z-score.
    Z, present = neutral_zscore(X)
    target, used = neutral_zscore(np.where(has_any(present), y, np.nan)[:, :, None])
    Z[used[:, :, 0] == 0] = 0
    products = Z.mT @ Z
    ic = correlate(Z, present, products.diagonal(0, 1, 2), target[:, :, 0], used[:, :, 0])

    n = np.where(np.isfinite(ic).any(axis=1), used.sum(axis=(1, 2)), 0.0)
    per_name = ratio(1.0, n)[:, None, None]
    mean = used.mT @ Z * per_name
    gram = products * per_name - mean.mT * mean
    cross = target.mT @ Z * per_name
    return n, gram, cross[:, 0], ic
