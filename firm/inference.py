"""How far to trust the mean of a series whose neighbouring dates may be correlated."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, special

from firm._base.arrays import Array, floats, whole_number


class Estimate(NamedTuple):
    """A mean, its standard error, and the degrees of freedom of their ratio."""

    mean: float
    se: float
    dof: int

    @property
    def p_value(self) -> float:
        """The two-sided p-value against a true mean of 0."""
        if self.se == 0:
            return float(self.mean == 0)
        return float(2 * special.stdtr(self.dof, -abs(self.mean) / self.se))

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return float(special.stdtrit(self.dof, 0.975) * self.se)


def mean_with_error(series: ArrayLike, horizon: int = 1) -> Estimate:
    """Return a series' mean, with a standard error that holds when targets overlap.

    ``sd / sqrt(T)`` assumes that dates are independent. This is the equal-weighted cosine estimator
    instead. Only slow swings in a series disturb its mean, so it measures the variance along the
    ``dof`` slowest cosine waves, and the mean over its error follows Student's t with that many
    degrees of freedom. ``dof`` is ``0.4 T**(2/3)``, or ``T / (2 horizon)`` if that is less. With
    too few dates for one wave, the error is NaN. Missing values are left out.
    """
    values = floats(series, "series", "(dates,)")
    values = values[np.isfinite(values)]
    T = len(values)
    dof = int(min(0.4 * T ** (2 / 3), T / (2 * whole_number(horizon, "horizon", least=1))))
    if dof == 0:
        return Estimate(float(values.mean()) if T else np.nan, np.nan, 0)
    waves = fft.dct(values, norm="ortho")[1 : dof + 1]
    return Estimate(float(values.mean()), float(np.sqrt(np.mean(waves**2) / T)), dof)


def holm(p_values: Array) -> Array:
    """Raise each p-value to allow for how many were looked at, by Holm's method. NaN stays NaN."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)
