"""Rules that start from more than the data: themes, or a belief in equal weights."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Number
from typing import Any, Self

import numpy as np
import pandas as pd

from firm._base.arrays import Array, Positions, ratio, whole_number
from firm.combine.solvers import ridge_path
from firm.combine.weights import unit_variance, unit_weights
from firm.moments import as_correlations
from firm.rules.pasts import Known, many_dates
from firm.rules.penalised import Penalised, Penalty

UNRELATED = 0.05  # clusters that correlate less than this are never joined


@many_dates
@dataclass(frozen=True, eq=False)
class Hierarchical:
    """Blend the signals within each theme, and then blend the themes.

    ``themes`` gives each signal's theme, as a sequence or a mapping from its label. Otherwise the
    signals are clustered on their past correlations: into that many themes if it is a number, and
    by default for as long as two clusters are more alike than the average pair of signals.
    ``within`` and ``across`` are each ``"equal"`` or ``"ic"``. Every theme's blend is scaled to
    variance 1 between the steps.
    """

    themes: Sequence[Hashable] | Mapping[Hashable, Hashable] | int | None = None
    within: str = "equal"
    across: str = "ic"

    def __post_init__(self) -> None:
        if {self.within, self.across} - {"equal", "ic"}:
            raise ValueError("within and across must each be 'equal' or 'ic'")
        object.__setattr__(self, "themes", _own_themes(self.themes))

    def __call__(self, past: Known) -> Array:
        C, rho = past.pooled
        theme = self.theme_of(past)
        W = np.eye(theme.max() + 1)[theme].mT  # a row for each theme, marking its members
        if self.within == "ic":
            by_ic = W * np.maximum(past.mean_ic, 0)[..., None, :]
            W = np.where(by_ic.any(axis=-1, keepdims=True), by_ic, W)
        W = unit_variance(W, C)
        shares = np.matvec(W, rho).clip(min=0) if self.across == "ic" else np.ones(W.shape[:-1])
        return unit_weights(np.vecmat(unit_weights(shares), W))

    def theme_of(self, past: Known) -> Positions:
        """Return each signal's theme, numbered from 0."""
        if self.themes is None or isinstance(self.themes, int):
            return _clusters(past.pooled[0], self.themes)
        theme: Any = self._by_label(past.signals).themes
        listed = pd.Series([theme.get(signal) for signal in past.signals])
        if listed.isna().any():
            raise ValueError(f"signal {past.signals[int(listed.isna().argmax())]!r} has no theme")
        return listed.factorize()[0]

    def _by_label(self, signals: pd.Index) -> Self:
        if not isinstance(self.themes, tuple):
            return self
        if len(self.themes) != len(signals):
            raise ValueError(f"there are {len(self.themes)} themes for {len(signals)} signals")
        return replace(self, themes=dict(zip(signals, self.themes, strict=True)))


def _own_themes(themes: Any) -> Any:
    """Return a count, a dict or a tuple, which the caller can no longer change."""
    if themes is None:
        return None
    if isinstance(themes, Number):
        return whole_number(themes, "themes", least=1)
    return dict(themes.items()) if isinstance(themes, Mapping | pd.Series) else tuple(themes)


def _clusters(C: Array, count: int | None) -> Positions:
    from scipy.cluster.hierarchy import fcluster, linkage

    def clustered(alike: Array) -> Positions:
        tree = linkage(1 - alike, "average")
        if count is None:
            return fcluster(tree, 1 - max(alike.mean(), UNRELATED), "distance").astype(np.intp)
        return fcluster(tree, count, "maxclust").astype(np.intp)

    K = C.shape[-1]
    if K == 1:
        return np.zeros(C.shape[:-1], dtype=np.intp)
    R, _ = as_correlations(C)
    pairs = np.abs(R[..., *np.triu_indices(K, 1)]).clip(max=1)
    return np.apply_along_axis(clustered, -1, pairs) - 1


@many_dates
class Bayes(Penalised):
    """``w = w0 + inv(C + alpha I) (rho - C w0)``: a ridge that pulls toward equal weights ``w0``.

    This is the posterior mean under a normal prior that counts for as much as ``strength``
    observations, so ``alpha`` is that over the number of rows, and the data take over as they grow.
    ``w0`` is scaled to the equal-weight blend's own fit, and never has a negative sign. By default
    ``strength`` is chosen among eight values from 100 to a million.
    """

    strength = Penalised.penalty

    def __init__(self, strength: Penalty = None) -> None:
        grid = [1e2, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6]
        super().__init__("strength", grid if strength is None else strength)

    def candidates(self, past: Known) -> Array:
        C, rho = past.pooled
        rows = np.maximum(past._totals.n, 1)
        # The slope of the target on the sum of the signals, or its standard error if that is more.
        variance = C.sum(axis=(-2, -1))
        error = np.sqrt(abs(variance) / rows)
        w0 = ratio(np.maximum(rho.sum(axis=-1), error), variance)[..., None] * np.ones_like(rho)
        alphas = np.divide(self.grid, rows[..., None])
        return unit_weights(w0[..., None, :] + ridge_path(C, rho - np.matvec(C, w0), alphas))
